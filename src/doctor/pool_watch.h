#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "doctor/thread_meter.h"
#include "loop/observer.h"

namespace bucle::doctor {

// Finds the jobs that wait too long for a thread of the pool. Its clock runs only while every
// thread is taken, and only as fast as those threads get to work.
class PoolWatch {
 public:
  // `is_new` is false for a job that has been reported before, with a shorter wait.
  using Listener = std::function<void(const void* port, loop::Cause, Duration waited, bool is_new)>;
  void check(const Listener& listener);

 private:
  // Every job with a lower number had come by this time.
  struct Mark {
    std::uint64_t number;
    Duration time;
  };
  Duration waited(std::uint64_t number) const;

  std::vector<ThreadMeter> meters_;
  Duration time_{};
  std::deque<Mark> marks_;
  std::uint64_t reported_until_ = 0;
  Duration checked_at_{};
};

}  // namespace bucle::doctor
