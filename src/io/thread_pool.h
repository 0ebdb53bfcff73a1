#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>

#include "io/spinner.h"
#include "io/system_thread.h"
#include "loop/completion.h"

namespace bucle::io {

// The process's threads for blocking work, shared by all of its loops. Tasks start in order.
//
// Waking a thread costs more than a short task, so only one idle thread at a time is called to the
// queue, and it calls the next if it leaves tasks behind. Once each core has a busy thread, another
// would only compete with them, unless they are blocked. So more join only while tasks are slow,
// and a lookout takes any task that has been kept waiting.
class ThreadPool {
 public:
  // Never destroyed: a thread may still be blocked in a task when the process ends.
  static ThreadPool& shared();
  // For a tool, which must not fix the size before the program has had its say.
  static ThreadPool* if_in_use();
  // Four, or UV_THREADPOOL_SIZE.
  static std::size_t configured_size();

  // `owner` and `cause` only label the task, for `cancel` and `backlog`.
  void run(const void* owner, loop::Action task, loop::Cause cause = loop::kNoCause);
  // Drops the tasks of `owner` that have not started, and returns how many there were.
  std::size_t cancel(const void* owner);

  // For a tool. Tasks are numbered in the order in which they came.
  struct Backlog {
    struct Waiting {
      const void* owner;
      loop::Cause cause;
      std::uint64_t number;
    };
    // The oldest task that waits, then the others that were asked for.
    std::vector<Waiting> tasks;
    std::uint64_t next_number;
    std::vector<SystemThread> threads;
  };
  // The waiting tasks from number `from` up to `until`, or nothing unless every thread is taken.
  std::optional<Backlog> backlog(std::uint64_t from, std::uint64_t until);

 private:
  using Lock = std::unique_lock<std::mutex>;
  struct Task {
    const void* owner;
    loop::Action run;
    std::uint64_t number;
    loop::Cause cause;
  };

  ThreadPool();
  bool is_crowded() const { return busy_ >= cores_ && slowness_ == 0; }
  void serve();
  void await_task(Lock& lock);
  bool look_out(Lock& lock);
  void call_help_and_unlock(Lock& lock);

  const std::size_t size_ = configured_size();
  const std::size_t cores_;
  std::mutex mutex_;
  std::condition_variable called_;
  std::deque<Task> tasks_;
  std::atomic<std::uint64_t> submitted_ = 0;
  std::size_t threads_ = 0;
  std::vector<SystemThread> started_;
  std::size_t busy_ = 0;
  int slowness_ = 0;  // Above zero while a recent task was slow.
  bool call_pending_ = false;
  bool has_spinner_ = false;
  bool has_lookout_ = false;
  Spinner spinner_;
};

}  // namespace bucle::io
