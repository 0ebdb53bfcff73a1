#pragma once

#include "io/child.h"

namespace bucle::io {

struct ChildLimits {
  loop::Duration time = loop::kNever;
  std::size_t output = SIZE_MAX;  // For all pipes together.
  int kill_signal = SIGTERM;
};

struct ChildReport {
  int pid = 0;
  int error = 0;                    // Why it did not start, or the first thing that went wrong.
  std::optional<Child::Exit> exit;  // Absent if it did not start.
  std::vector<std::string> output;  // What came from each pipe.
};

// Runs a child to its end, on the real clock, with the caller's loop standing still.
ChildReport run_child(const Command& command, std::string_view input, const ChildLimits& limits);

}  // namespace bucle::io
