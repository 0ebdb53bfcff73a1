#pragma once

#include "loop/port.h"
#include "loop/time.h"

namespace bucle::loop {

// The first seam: the only source of time, and the only place where a loop waits.
class Clock {
 public:
  virtual ~Clock() = default;

  // The present, for the loop and its observers. Reading it changes nothing.
  virtual Time now() = 0;
  // The present, for the program.
  virtual Time read() { return now(); }
  // `now()` in whole milliseconds, the unit of Node's timers.
  virtual std::int64_t millisecond() { return whole_ms(now()); }
  // The calendar's present, for the program: the time since 1970.
  virtual Duration read_calendar() = 0;
  // The calendar's reading at this clock's origin.
  virtual Duration origin() = 0;

  virtual void begin_turn() {}
  // Returns once `port` has recorded a completion or `deadline` has come, or sooner if woken.
  virtual void wait(Port& port, Time deadline) = 0;
  // Lets `duration` pass with the loop standing still.
  virtual void sleep(Duration duration) = 0;
};

}  // namespace bucle::loop
