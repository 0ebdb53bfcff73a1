#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>

#include "loop/completion.h"

namespace bucle::io {

// The process's threads for blocking work, shared by all of its loops. Tasks start in order.
class ThreadPool {
 public:
  // Never destroyed: a thread may still be blocked in a task when the process ends.
  static ThreadPool& shared();
  // Four, or UV_THREADPOOL_SIZE.
  static std::size_t configured_size();

  // `owner` only labels the task, for `cancel`.
  void run(const void* owner, loop::Action task);
  // Drops the tasks of `owner` that have not started, and returns how many there were.
  std::size_t cancel(const void* owner);

 private:
  struct Task {
    const void* owner;
    loop::Action run;
  };
  void serve();

  const std::size_t size_ = configured_size();
  std::mutex mutex_;
  std::condition_variable queued_;
  std::deque<Task> tasks_;
  std::size_t threads_ = 0;
  std::size_t idle_ = 0;
};

}  // namespace bucle::io
