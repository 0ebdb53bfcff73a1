#include "trace/interruption.h"

#include <poll.h>
#include <pthread.h>
#include <sys/eventfd.h>

#include <csignal>
#include <mutex>
#include <thread>

#include "engine/realm.h"
#include "io/descriptors.h"

namespace bucle::trace {
namespace {

constexpr int kExitSignalBase = 128;

constinit int arrived = -1;
constinit std::atomic<int> caught = 0;
constinit std::atomic<bool> heard = false;
constinit std::mutex mutex;
engine::Realm* running = nullptr;

// Stopping takes locks, so another thread does it. The wait keeps a program that signals itself
// from going on, and is bounded since this thread may hold one of those locks.
void on_signal(int signal) {
  constexpr int kLongestWaitMs = 200;
  const int saved_errno = errno;
  caught = signal;
  eventfd_write(arrived, 1);
  for (int waited = 0; !heard && waited < kLongestWaitMs; ++waited) poll(nullptr, 0, 1);
  errno = saved_errno;
}

}  // namespace

void Interruption::watch() const {
  constexpr int kRoundMs = 100;
  constexpr int kRoundsOfPatience = 10;
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);
  for (int rounds_since_stop = 0;;) {
    pollfd readable{arrived, POLLIN, 0};
    poll(&readable, heard ? 0 : 1, kRoundMs);
    const std::scoped_lock lock{mutex};
    if (running == nullptr) return;
    if (caught != 0 && !heard) {
      running->stop(kExitSignalBase + caught);
      heard = true;
    }
    if ((heard || is_at_limit(*running)) && ++rounds_since_stop > kRoundsOfPatience) {
      give_up_(running->stop_code());
    }
  }
}

bool Interruption::is_at_limit(engine::Realm& realm) {
  return realm.stopping() && realm.session().launch.stopped_at_limit(realm.stop_code());
}

int Interruption::signal() { return caught; }

void Interruption::pass_on() {
  if (caught != 0) io::end_by_signal(caught);
}

void Interruption::attach(engine::Realm& realm, std::string_view name) {
  if (name != "main") return;
  running = &realm;
  arrived = eventfd(0, EFD_CLOEXEC);
  std::thread{[this] { watch(); }}.detach();
  io::catch_first_ending(on_signal);
}

void Interruption::detach(engine::Realm& realm) {
  const std::scoped_lock lock{mutex};
  if (&realm != running) return;
  running = nullptr;
  // The signal may have come just as the program ended.
  realm.isolate()->CancelTerminateExecution();
}

}  // namespace bucle::trace
