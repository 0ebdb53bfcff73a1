// `Atomics.wait` and `Atomics.notify` in virtual time, where V8's own wait would block the one
// thread that may run and would time out by the real clock.
#include <list>

#include "engine/binding.h"
#include "io/virtual/virtual_port.h"

namespace bucle::engine {
namespace {

struct Waiter {
  const void* address;
  std::shared_ptr<io::Mailbox> mailbox;
  bool notified = false;
};

// Oldest first. It needs no lock, since threads in virtual time take turns.
std::list<Waiter*> waiters;

// True if it was notified, false if it timed out.
bool wait(Realm& realm, Bytes memory, std::uint32_t offset, double timeout_ms) {
  loop::Clock& clock = realm.loop().clock();
  const loop::Time deadline =
      timeout_ms < loop::kCenturyMs ? clock.now() + loop::from_ms(timeout_ms) : loop::kNever;
  Waiter waiter{memory.data() + offset, realm.port().mailbox()};
  waiters.push_back(&waiter);
  while (!waiter.notified && !realm.stopping() && clock.now() < deadline) {
    clock.wait(realm.port(), deadline);
  }
  waiters.remove(&waiter);
  return waiter.notified;
}

std::uint32_t notify(Bytes memory, std::uint32_t offset, double most) {
  std::uint32_t woken = 0;
  for (Waiter* waiter : waiters) {
    if (woken >= most || waiter->notified || waiter->address != memory.data() + offset) continue;
    waiter->notified = true;
    waiter->mailbox->send([] {});
    ++woken;
  }
  return woken;
}

void touch(Realm& realm) {
  if (auto* port = realm.port().in_virtual_time()) port->touch_shared_memory();
}

const BindingModule kAtomics{"virtualAtomics",
                             {bind<wait>("wait"), bind<notify>("notify"), bind<touch>("touch")}};

}  // namespace
}  // namespace bucle::engine
