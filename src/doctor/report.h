#pragma once

#include <string>
#include <vector>

#include "doctor/finding.h"

namespace bucle::doctor {

// How one thread's loop spent its time.
struct Summary {
  std::string thread;
  loop::Duration elapsed{};
  loop::Duration busy{};
  std::uint64_t steps = 0;
  // How long the loop had been held, at evenly spaced moments.
  loop::Duration median_delay{}, p90_delay{}, p99_delay{}, longest_delay{};
  std::vector<std::pair<loop::Phase, loop::Duration>> phases;
};

struct Report {
  enum class End : std::uint8_t { kExited, kAtLimit, kInterrupted };

  std::vector<Finding> findings;
  // What held the loop when the run was stopped, where that is no fault.
  std::vector<Finding> handles;
  std::vector<Summary> threads;
  End end = End::kExited;
  int exit_code = 0;

  std::string text() const;
  std::string json() const;
};

}  // namespace bucle::doctor
