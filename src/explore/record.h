#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "explore/plan.h"

namespace bucle::explore {

// A moment at which a run could have gone another way.
struct Branch {
  Name name;
  std::uint32_t taken;    // An event: how many things it let pass. A choice: its option.
  std::uint32_t options;  // Zero for an event.
};

// What a run tells the search about itself.
struct Record {
  // The delays that the run really made, each naming what it waited for.
  std::string token;
  std::vector<Branch> branches;
  // More branches than the limit, or a delay that the simulation had to cut short.
  bool truncated = false;
  bool futile = false;
  // The same for two runs whose events came in the same order.
  std::uint64_t order = 0;
  // For each delay of `token`: how many things it let pass, and the delay in words.
  std::vector<std::uint32_t> passes;
  std::vector<std::string> words;

  std::string error;
  std::string error_site;
  std::vector<std::string> awaits;
  bool stopped = false;  // By `--for`.
  bool had_children = false;
  bool had_blocked_job = false;
  bool went_outside = false;
  // Why the search must not go on.
  std::string refusal;
  // The modules of lib/ that it loaded.
  std::vector<std::string> modules;

  // For the way from a run's process to the search's. Both are the same build.
  std::string encode() const;
  static Record decode(std::string_view bytes);
};

// A run as the search sees it.
struct Result {
  Record record;
  std::string out;
  std::string err;
  int exit_code = 0;
  bool inconclusive = false;  // The watchdog had to end it.
  bool printed_too_much = false;
  loop::Duration took{};

  bool failed() const { return !inconclusive && exit_code != 0; }
  // Equal for two runs with the same outcome.
  std::string outcome_key() const {
    return std::to_string(exit_code) + '\n' + record.error_site + '\n' + out;
  }
};

}  // namespace bucle::explore
