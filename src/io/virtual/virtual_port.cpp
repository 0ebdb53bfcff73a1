#include "io/virtual/virtual_port.h"

#include "io/virtual/virtual_world.h"

namespace bucle::io {
namespace {

// A thread that never sleeps lets the others run once in this many polls or spins.
constexpr std::uint64_t kFairShare = 64;

}  // namespace

VirtualPort::VirtualPort(VirtualWorld& world) : world_{world} { world_.join(*this); }

VirtualPort::~VirtualPort() { world_.leave(*this); }

void VirtualPort::attach(loop::Loop& loop) {
  world_.await_turn(*this);
  system_.attach(loop);
}

void VirtualPort::close() {
  set_interrupter(nullptr);
  system_.close();
}

void VirtualPort::count_poll() {
  polls_.store(polls() + 1, std::memory_order_relaxed);
  interrupts_in_a_row_ = 0;
  begin_poll();
}

bool VirtualPort::poll(loop::Duration timeout) {
  if (timeout > loop::Duration::zero()) return system_.poll(timeout);
  const std::uint64_t before = loop().posted();
  count_poll();
  world_.offer_turn(*this, polls() % kFairShare == 0);
  collect();
  return loop().posted() != before;
}

void VirtualPort::wait(loop::Time deadline) {
  const std::uint64_t before = loop().posted();
  count_poll();
  world_.offer_turn(*this, polls() % kFairShare == 0);
  for (;;) {
    // A letter that records nothing is still news to whoever waits for another thread.
    const bool has_letters = mailbox()->has_letters();
    collect();
    if (has_letters || loop().posted() != before || world_.clock().now() >= deadline) break;
    if (!world_.sleep(*this, deadline)) break;
  }
  world_.note_activity();
}

// A worker lets the receiver go on, since it may well spin from here; the main thread goes on
// itself.
void VirtualPort::yield() { world_.offer_turn(*this, !world_.is_main(*this)); }

void VirtualPort::note_spin() {
  if (++spins_ % kFairShare == 0) world_.offer_turn(*this, true);
}

void VirtualPort::touch_shared_memory() {
  if (world_.threads() == 1) return;
  world_.clock().read();
  world_.offer_turn(*this, ++spins_ % kFairShare == 0);
}

void VirtualPort::set_interrupter(loop::Action interrupt) {
  const std::scoped_lock lock{world_.mutex_};
  interrupt_ = std::move(interrupt);
}

void VirtualPort::give_way() {
  // Computing takes no virtual time, but an endless loop must not stop the others' timers.
  constexpr std::uint32_t kPatience = 6;
  if (++interrupts_in_a_row_ > kPatience) world_.clock().sleep(VirtualWorld::kLongestTurn);
  world_.offer_turn(*this, true);
}

}  // namespace bucle::io
