#pragma once

#include <cstddef>

namespace bucle::loop {

enum class Choice {
  kPauseBeforeArming,  // 1: the clock ticks just before a timer is armed. More: it runs on further.
  kPauseBeforeTimers,  // N: N more deadlines have come when a timers phase begins.
  kEarlyWake,          // 1: a poll returns though the program has nothing to hear of.
  kStartWithinMillisecond,  // 1: the loop starts in the millisecond in which the script ended.
  kTaskQueue,               // 1: a page's own task runs before a reply that is ahead of it.
  kSlowTask,                // 1: a page's last task lasted until the next timer was due.
  kFramePosition,           // 1: an idle page's frame comes at once. 2: a whole interval later.
  kInputArrival,            // 1: the user acts a frame's time later.
  kSlowerTask,              // 1: a slow task lasted until one more timer was due.
  kLateFrame,               // 1: an idle page's frame runs just before the display's next beat.
};

// The third seam: decides wherever more than one step is legal. A plain run has no schedule and
// takes option 0, the natural one, each time.
class Schedule {
 public:
  virtual ~Schedule() = default;
  virtual std::size_t choose(Choice choice, std::size_t options) = 0;
};

}  // namespace bucle::loop
