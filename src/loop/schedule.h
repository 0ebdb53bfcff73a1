#pragma once

#include <cstddef>

namespace bucle::loop {

enum class Choice {
  kMillisecondBeforeArming,  // 1: the clock ticks just before a timer is armed.
  kMillisecondBeforeTimers,  // 1: the clock ticks just before a timers phase.
  kStartWithinMillisecond,   // 1: the loop starts in the millisecond in which the script ended.
};

// The third seam: decides wherever more than one step is legal. A plain run has no schedule and
// takes option 0, the natural one, each time.
class Schedule {
 public:
  virtual ~Schedule() = default;
  virtual std::size_t choose(Choice choice, std::size_t options) = 0;
};

}  // namespace bucle::loop
