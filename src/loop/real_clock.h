#pragma once

#include "loop/clock.h"

namespace bucle::loop {

// The system's monotonic clock. Each loop has its own copy; copies share the origin.
class RealClock final : public Clock {
 public:
  RealClock();

  Time now() override;
  std::int64_t millisecond() override;
  Duration read_calendar() override;
  Duration origin() override { return origin_; }
  void wait(Port& port, Time deadline) override;
  void sleep(Duration duration) override;

 private:
  std::chrono::steady_clock::time_point started_;
  Duration origin_;
  // The cycle counter is cheaper than the clock, and tells when `millisecond_` may be stale.
  std::uint64_t started_cycles_;
  std::uint64_t read_at_cycles_ = 0;
  std::uint64_t fresh_for_cycles_ = 0;
  std::int64_t millisecond_ = 0;
};

}  // namespace bucle::loop
