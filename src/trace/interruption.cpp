#include "trace/interruption.h"

#include <poll.h>
#include <pthread.h>
#include <semaphore.h>

#include <csignal>
#include <mutex>
#include <thread>

#include "engine/realm.h"
#include "io/descriptors.h"

namespace bucle::trace {
namespace {

constexpr int kExitSignalBase = 128;

sem_t arrived;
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
  sem_post(&arrived);
  for (int waited = 0; !heard && waited < kLongestWaitMs; ++waited) poll(nullptr, 0, 1);
  errno = saved_errno;
}

void await_signal() {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);
  while (sem_wait(&arrived) != 0) continue;
  const std::scoped_lock lock{mutex};
  if (running != nullptr) running->stop(kExitSignalBase + caught);
  heard = true;
}

}  // namespace

int Interruption::signal() { return caught; }

void Interruption::pass_on() {
  if (caught != 0) io::end_by_signal(caught);
}

void Interruption::attach(engine::Realm& realm, std::string_view name) {
  if (name != "main") return;
  running = &realm;
  sem_init(&arrived, 0, 0);
  std::thread{await_signal}.detach();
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
