#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "loop/phase_names.h"
#include "loop/time.h"

// What a trace holds. viewer/format.ts says what each field means. While a program runs, a step is
// known by its number among all steps and a task by its cause. In a `Run` both are rows.
namespace bucle::trace {

using StepId = std::int64_t;
using TaskId = std::int64_t;
using PlaceId = std::int32_t;
using StringId = std::uint32_t;
using ThreadId = std::uint32_t;

inline constexpr std::int32_t kNone = -1;
inline constexpr StepId kNotYet = std::numeric_limits<StepId>::max();

struct Step {
  ThreadId thread = 0;
  loop::Phase phase{};
  loop::StepKind kind{};
  bool builtin = true;
  StringId name = 0;
  PlaceId place = kNone;
  TaskId task = kNone;
  loop::Time start{};
  loop::Duration ran{};
  loop::Duration waited{};
};

struct Task {
  ThreadId thread = 0;
  loop::StepKind kind{};
  bool builtin = true;
  StringId api = 0;
  StringId name = 0;
  PlaceId from = kNone;
  StepId by = kNone;
  StepId queued = kNotYet;
  StepId left = kNotYet;
  double delay = kNone;
};

struct Output {
  StepId step;
  int stream;
  std::string text;
  PlaceId place;
  // If the text is the host's report of an uncaught error, that error's message.
  std::optional<std::string> uncaught;
};

struct Change {
  StepId step;
  StepId frame;
  bool undone;
  std::string type;
  std::string target;
  std::string name;
  std::optional<std::string> before;
  std::optional<std::string> after;
};

struct Call {
  StepId step;
  bool push;
  StringId name;
  PlaceId place;
  std::uint32_t printed;
};

struct Thread {
  std::string name;
  bool is_page;
};

struct Source {
  std::string name;
  std::optional<std::string> text;
};

struct Place {
  std::uint32_t source;
  std::int32_t line;
  std::int32_t column;
};

struct Gap {
  ThreadId thread;
  StepId before;
  std::int64_t steps;
};

struct End {
  std::string_view reason = "exit";
  int exit_code = 0;
  loop::Time time{};
  std::string message;
  PlaceId place = kNone;
};

struct Run {
  std::vector<std::string> command;
  bool virtual_clock = false;
  std::string replay;
  End end;
  std::vector<Thread> threads;
  std::vector<Source> sources;
  std::vector<std::string> strings;
  std::vector<Place> places;
  std::vector<Step> steps;
  std::vector<Task> tasks;
  std::vector<Output> output;
  std::vector<Change> changes;
  std::vector<Call> calls;
  std::vector<Gap> gaps;
  // The tables that lack rows of steps which were kept.
  std::vector<std::string_view> truncated;

  // "file:line", or nothing.
  std::string describe(PlaceId place) const;
  // The function that a step ran, for people. Empty if none is known.
  std::string title(const Step& step) const;
};

std::string_view name_of(loop::StepKind kind);

// Ticks and microtasks run between the loop's own steps.
constexpr bool is_job(loop::StepKind kind) {
  return kind == loop::StepKind::kTick || kind == loop::StepKind::kMicrotask;
}

}  // namespace bucle::trace
