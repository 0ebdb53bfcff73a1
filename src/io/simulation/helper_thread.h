#pragma once

#include <sys/types.h>

#include <condition_variable>
#include <mutex>

#include "loop/completion.h"

namespace bucle::io {

// Runs one piece of work at a time while its caller waits, and can tell work that is merely slow
// from work that is blocked, as a read from an empty pipe is. Never destroy one: its thread stays.
class HelperThread {
 public:
  HelperThread();

  // `work` must last until `finishes` has returned true.
  void start(loop::Action& work);
  // Waits until the work has ended, which is true, or sleeps in the kernel, which is false.
  bool finishes();

 private:
  void serve();
  bool is_asleep() const;

  std::mutex mutex_;
  std::condition_variable changed_;
  loop::Action* work_ = nullptr;
  bool working_ = false;
  pid_t thread_id_ = 0;
};

}  // namespace bucle::io
