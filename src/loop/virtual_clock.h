#pragma once

#include "loop/clock.h"

namespace bucle::loop {

// Jumps to the next deadline when the loop would sleep and no I/O is in flight. A turn of the
// loop and a reading by the program each cost a microsecond, so that busy-waits end.
class VirtualClock final : public Clock {
 public:
  static constexpr Duration kStep = microseconds{1};

  explicit VirtualClock(Duration origin = {}) : origin_{origin} {}

  Time now() override { return now_; }
  Time read() override { return now_ += kStep; }
  Duration read_calendar() override { return origin_ + read(); }
  Duration origin() override { return origin_; }
  void begin_turn() override { now_ += kStep; }
  void wait(Port& port, Time deadline) override;
  void sleep(Duration duration) override { now_ += duration; }

 private:
  Duration origin_;
  Time now_{};
};

}  // namespace bucle::loop
