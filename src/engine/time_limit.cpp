#include "engine/time_limit.h"

#include <condition_variable>
#include <cstdlib>
#include <mutex>

#include "engine/realm.h"
#include "io/virtual/virtual_port.h"

namespace bucle::engine {
namespace {

// False if the watch was called off first.
bool sleep(const std::stop_token& stop, loop::Duration duration) {
  std::mutex mutex;
  std::unique_lock lock{mutex};
  std::condition_variable_any{}.wait_for(lock, stop, duration, [] { return false; });
  return !stop.stop_requested();
}

// In virtual time only a callback's own real time counts, so each poll starts the count again.
bool await_limit(const std::stop_token& stop, loop::Duration limit, const io::VirtualPort* port) {
  // The loop stops itself at the limit, between two callbacks, if it gets the chance.
  constexpr loop::Duration kSlack = loop::milliseconds{50};
  if (port == nullptr) return sleep(stop, limit + kSlack);
  std::uint64_t polls = port->polls();
  for (loop::Duration stalled{}; stalled < limit + kSlack; stalled += kSlack) {
    if (!sleep(stop, kSlack)) return false;
    if (std::exchange(polls, port->polls()) != polls) stalled = {};
  }
  return true;
}

}  // namespace

void TimeLimit::attach(Realm& realm, std::string_view name) {
  const loop::Duration limit = realm.session().launch.limit;
  if (limit == loop::kNever || name != "main") return;
  watched_ = &realm;
  watchdog_ = std::jthread{[&realm, limit](const std::stop_token& stop) {
    if (!await_limit(stop, limit, realm.port().in_virtual_time())) return;
    realm.stop(kExitAtLimit);
    // The engine cannot interrupt a system call that blocks.
    if (sleep(stop, std::chrono::seconds{2})) std::_Exit(kExitAtLimit);
  }};
}

void TimeLimit::detach(Realm& realm) {
  if (&realm != watched_) return;
  watchdog_ = {};
  // The watchdog may have struck just as the program ended.
  realm.isolate()->CancelTerminateExecution();
}

}  // namespace bucle::engine
