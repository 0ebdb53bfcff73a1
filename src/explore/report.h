#pragma once

#include <string>
#include <vector>

#include "engine/session.h"
#include "explore/record.h"

namespace bucle::explore {

struct Outcome {
  Result example;  // The run with the fewest delays.
  std::size_t departures = 0;
  std::size_t count = 0;
  bool repeats = true;  // False if a failure's second run came out otherwise.
};

struct Report {
  enum class End : std::uint8_t { kComplete, kRuns, kInterrupted, kRefused, kEndless };

  std::size_t runs = 0;
  std::size_t inconclusive = 0;
  std::size_t first_failure = 0;  // The number of the run, or zero.
  End end = End::kRuns;
  loop::Duration took{};
  bool printed_too_much = false;
  bool had_children = false;
  std::string refusal;
  std::vector<Outcome> outcomes;

  std::string as_json() const;
  std::string as_text(const engine::Launch& launch) const;
  // Why the search could not be made, or nothing.
  std::string obstacle() const;
};

}  // namespace bucle::explore
