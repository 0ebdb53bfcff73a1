#pragma once

#include <cstdint>
#include <string_view>

namespace bucle::loop {

enum class StepKind : std::uint8_t {
  kScript,
  kTimer,
  kImmediate,
  kTick,
  kMicrotask,
  kIo,
  kEvent,
  kFrame,
  kIdle,
  kMessage,
};

enum class Phase : std::uint8_t {
  kMain,
  kTimers,
  // The rest of Node's phases.
  kPending,
  kPoll,
  kCheck,
  kClose,
  // The rest of a page's task sources.
  kInput,
  kMessages,
  kNetwork,
  kDom,
  kScheduler,
  kIdle,
  // A page's rendering steps, in their order.
  kResize,
  kScroll,
  kMediaQueries,
  kAnimations,
  kFrameCallbacks,
  kLayout,
  kIntersections,
  kPaint,
};

// The observer's name for one act of scheduling. It knows who did it, and from which line.
using Cause = std::uint32_t;
inline constexpr Cause kNoCause = 0;

// The fourth seam: watches a loop and changes nothing. A plain run has none.
class Observer {
 public:
  virtual ~Observer() = default;

  // The running code has asked for a later step, or has opened a handle that brings many.
  // `label` names the API, such as "setTimeout" or "fs.open".
  virtual Cause scheduled(StepKind kind, std::string_view label) = 0;
  // No further step will come from `cause`: it was cancelled or closed.
  virtual void cancelled(Cause /*cause*/) {}
  // Steps never nest, so this also ends a step that is still open.
  virtual void began(StepKind /*kind*/, Cause /*cause*/) {}
  virtual void ended() {}
  virtual void entered(Phase /*phase*/) {}
};

}  // namespace bucle::loop
