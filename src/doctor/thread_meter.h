#pragma once

#include <chrono>

#include "io/system_thread.h"
#include "loop/time.h"

// Time as the system accounts for it. A thread that is ready to run and gets no CPU loses time
// through no fault of the program's, so the clock on the wall cannot say what a callback cost.
namespace bucle::doctor {

using loop::Duration;

// The time on the wall, whichever clock the program has.
inline Duration real_now() { return std::chrono::steady_clock::now().time_since_epoch(); }

// How long the calling thread has waited for a CPU so far.
Duration time_without_cpu();

// Measures another thread of this process, from one reading to the next.
class ThreadMeter {
 public:
  explicit ThreadMeter(io::SystemThread thread) : thread_{thread} {}

  // The CPU time that it used. With `or_asleep`, the whole time if it is blocked now.
  Duration read(bool or_asleep);

 private:
  bool is_asleep() const;

  io::SystemThread thread_;
  Duration cpu_{};
  Duration read_at_{};
};

}  // namespace bucle::doctor
