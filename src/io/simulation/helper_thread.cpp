#include "io/simulation/helper_thread.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <fstream>
#include <string>
#include <thread>

namespace bucle::io {

HelperThread::HelperThread() {
  std::thread{[this] { serve(); }}.detach();
}

void HelperThread::start(loop::Action& work) {
  {
    const std::scoped_lock lock{mutex_};
    work_ = &work;
  }
  changed_.notify_one();
}

bool HelperThread::finishes() {
  // Several looks, since work may also sleep for a moment on a lock.
  constexpr int kLooks = 3;
  std::unique_lock lock{mutex_};
  for (int asleep = 0; asleep < kLooks; asleep = working_ && is_asleep() ? asleep + 1 : 0) {
    if (changed_.wait_for(lock, std::chrono::microseconds{500}, [this] { return !work_; })) {
      return true;
    }
  }
  return false;
}

bool HelperThread::is_asleep() const {
  std::string status;
  std::getline(std::ifstream{"/proc/self/task/" + std::to_string(thread_id_) + "/stat"}, status);
  // Waiting for a disk is another state, D, and ends by itself.
  return status.contains(") S ");
}

void HelperThread::serve() {
  std::unique_lock lock{mutex_};
  thread_id_ = static_cast<pid_t>(syscall(SYS_gettid));
  for (;;) {
    changed_.wait(lock, [this] { return work_ != nullptr; });
    working_ = true;
    lock.unlock();
    (*work_)();
    lock.lock();
    working_ = false;
    work_ = nullptr;
    lock.unlock();
    changed_.notify_one();
    lock.lock();
  }
}

}  // namespace bucle::io
