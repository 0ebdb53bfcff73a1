#include "io/virtual/virtual_world.h"

#include <algorithm>
#include <ctime>
#include <thread>

namespace bucle::io {
namespace {

using loop::Duration;
using loop::kNever;
using loop::Time;

// Short of where the clock's 64 bits run out.
constexpr Time kEndOfTime = std::chrono::years{200};

class ThreadClock final : public loop::Clock {
 public:
  ThreadClock(loop::VirtualClock& shared, VirtualPort& port) : shared_{shared}, port_{port} {}

  Time now() override { return shared_.now(); }
  Time read() override {
    port_.note_spin();
    return shared_.read();
  }
  Duration read_calendar() override { return origin() + read(); }
  Duration origin() override { return shared_.origin(); }
  void begin_turn() override { shared_.begin_turn(); }
  void wait(loop::Port&, Time deadline) override { port_.wait(deadline); }
  void sleep(Duration duration) override { shared_.sleep(duration); }

 private:
  loop::VirtualClock& shared_;
  VirtualPort& port_;
};

Duration processor_time() { return loop::microseconds{std::clock()}; }

}  // namespace

// All of the world's I/O as one port, for the clock to wait on.
class VirtualWorld::Everything final : public loop::Port {
 public:
  Everything(VirtualWorld& world, SystemPort& own) : world_{world}, own_{own} {}

  bool in_flight() const override { return world_.in_flight() || world_.gone_quiet(); }
  bool poll(Duration timeout) override {
    if (timeout == Duration::zero()) return false;  // Each thread has just looked for itself.
    waited = true;
    // A thread can wait only on its own descriptors, so several share the wait in short spells.
    return own_.poll(world_.threads() == 1 ? timeout
                                           : std::min<Duration>(timeout, loop::milliseconds{1}));
  }

  bool waited = false;

 private:
  VirtualWorld& world_;
  SystemPort& own_;
};

// A whole millisecond, so that `Date.now()` and the timers tick together.
VirtualWorld::VirtualWorld(Duration origin)
    : clock_{std::chrono::floor<loop::milliseconds>(origin)} {}

Seat VirtualWorld::add_thread() { return seat_for(std::make_unique<VirtualPort>(*this)); }

Seat VirtualWorld::seat_for(std::unique_ptr<VirtualPort> port) {
  auto clock = std::make_unique<ThreadClock>(clock_, *port);
  return {std::move(clock), std::move(port)};
}

void VirtualWorld::join(VirtualPort& port) {
  const std::scoped_lock lock{mutex_};
  ports_.push_back(&port);
  if (holder_ == nullptr) holder_ = &port;
  if (ports_.size() > 1 && !std::exchange(watching_, true)) {
    std::thread{[this] { watch_turns(); }}.detach();
  }
}

void VirtualWorld::await_turn(VirtualPort& port) {
  std::unique_lock lock{mutex_};
  port.turn_given_.wait(lock, [&] { return holder_ == &port; });
}

void VirtualWorld::leave(VirtualPort& port) {
  const std::scoped_lock lock{mutex_};
  std::erase(ports_, &port);
  if (holder_ != &port) return;
  // Any thread will do: one that has nothing to run passes the turn on.
  holder_ = ports_.empty() ? nullptr : ports_.front();
  if (holder_ != nullptr) holder_->turn_given_.notify_one();
}

void VirtualWorld::hand_over(VirtualPort& me, VirtualPort& next) {
  if (&next == &me) return;
  std::unique_lock lock{mutex_};
  holder_ = &next;
  ++hand_overs_;
  next.turn_given_.notify_one();
  me.turn_given_.wait(lock, [&] { return holder_ == &me; });
}

bool VirtualWorld::can_run(VirtualPort& port) {
  return !port.asleep_ || port.deadline_ <= clock_.now() || port.has_work();
}

void VirtualWorld::offer_turn(VirtualPort& me, bool others_first) {
  const auto rival = [&](VirtualPort* port) { return port != &me && can_run(*port); };
  if (threads() == 1 || std::ranges::none_of(ports_, rival)) return;
  while (!run_others(me, others_first)) pass_time(me);
}

bool VirtualWorld::sleep(VirtualPort& me, Time deadline) {
  me.asleep_ = true;
  me.deadline_ = deadline;
  me.looked_at_ = activity_;
  bool woken_by_system = false;
  while (!woken_by_system && !run_others(me, true)) woken_by_system = pass_time(me);
  me.asleep_ = false;
  return !woken_by_system;
}

// Gives the turn to the next thread that can run. True once `me` has it again.
bool VirtualWorld::run_others(VirtualPort& me, bool others_first) {
  const auto mine = static_cast<std::size_t>(std::ranges::find(ports_, &me) - ports_.begin());
  for (std::size_t step = 0; step < threads(); ++step) {
    VirtualPort& port = *ports_[(mine + step + (others_first ? 1 : 0)) % threads()];
    if (!can_run(port) || (threads() > 1 && !grants_turn(port))) continue;
    hand_over(me, port);
    return true;
  }
  // Before time passes, each sleeper looks whether another thread has written to its descriptors.
  for (VirtualPort* port : ports_) {
    if (port->asleep_ && port->looked_at_ != activity_ && port->system_.has_descriptors()) {
      hand_over(me, *port);
      return true;
    }
  }
  return false;
}

// True if `me` should go back to its loop, where a real wait may have brought something.
bool VirtualWorld::pass_time(VirtualPort& me) {
  Time deadline = kNever;
  for (VirtualPort* port : ports_) {
    if (!port->asleep_) continue;
    if (port->deadline_ > clock_.now()) deadline = std::min(deadline, port->deadline_);
    if (port->loop().awaits_time()) end_quiet();
  }
  deadline = limit_wait(deadline > kEndOfTime ? kNever : deadline);
  if (deadline <= clock_.now()) return false;

  const std::uint64_t before = me.loop().posted();
  Everything everything{*this, me.system_};
  clock_.wait(everything, deadline);
  if (!everything.waited) return false;
  note_activity();
  if (me.loop().posted() != before) end_quiet();
  return threads() == 1 || me.loop().posted() != before;
}

bool VirtualWorld::in_flight() const {
  return std::ranges::any_of(ports_, &VirtualPort::in_flight);
}

bool VirtualWorld::gone_quiet() { return clock_.now() - quiet_since_ > std::chrono::hours{24}; }

// A thread in an endless loop reaches no point at which it would give the turn up.
void VirtualWorld::watch_turns() {
  // The main thread often works for long, loading modules, while its first workers wait.
  constexpr int kMainThreadAllowance = 6;
  std::pair<std::uint64_t, std::uint64_t> last_progress;
  Duration since = processor_time();
  for (;;) {
    std::this_thread::sleep_for(kLongestTurn / 6);
    const std::scoped_lock lock{mutex_};
    if (holder_ == nullptr) continue;
    const std::pair progress{hand_overs_, holder_->polls()};
    const Duration allowed = kLongestTurn * (is_main(*holder_) ? kMainThreadAllowance : 1);
    const bool stalled = std::exchange(last_progress, progress) == progress && threads() > 1;
    if (stalled && processor_time() - since < allowed) continue;
    if (stalled && holder_->interrupt_) holder_->interrupt_();
    since = processor_time();
  }
}

}  // namespace bucle::io
