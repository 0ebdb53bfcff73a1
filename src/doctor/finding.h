#pragma once

#include <string>
#include <vector>

#include "engine/frames.h"

namespace bucle::doctor {

// How long something may hold the loop, or a job wait for a thread.
inline constexpr loop::Duration kTooLong = loop::milliseconds{50};

enum class Kind : std::uint8_t {
  kLongTask,
  kBlockingCall,
  kStarvation,
  kPoolQueue,
  kOverlap,
  kKeepAlive,
  kUnsettled,
};

// What the report says of one cause. Its lines are those of the sources that the user wrote.
struct Finding {
  struct Scheduler {
    std::string api;
    engine::Frame place;
  };

  Kind kind;
  engine::Frames stack;  // The line to blame, then the user's lines that called it.
  std::vector<Scheduler> chain;
  std::string thread;
  std::string api;            // The built-in that is involved, if any.
  std::string twin;           // Its asynchronous form.
  loop::Duration duration{};  // The worst stall or wait, or an interval's period.
  std::size_t count = 1;
  bool unfinished = false;  // The stall was still going on when the run ended.
  bool in_page = false;

  const engine::Frame& place() const { return stack.front(); }
};

// Adds `finding`, or counts it with the one that has the same kind and line.
void merge_into(std::vector<Finding>& findings, Finding finding);

}  // namespace bucle::doctor
