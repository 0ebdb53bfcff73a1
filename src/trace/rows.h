#pragma once

#include <array>
#include <boost/container/small_vector.hpp>

#include "trace/run.h"

// What the terminal's table says, before it is laid out. All text here is printable.
namespace bucle::trace {

enum Column : std::uint8_t {
  kNumber,
  kThread,
  kPhase,
  kKind,
  kFunction,
  kCause,
  kWaited,
  kRan,
  kTicks,
  kMicrotasks,
  kTasks,
  kEffects,
  kColumnCount,
};

// A cell is a list of lines.
using Cell = boost::container::small_vector<std::string, 1>;

struct Row {
  std::array<Cell, kColumnCount> cells;
  loop::StepKind kind{};
  // If not empty, this takes the whole row.
  std::string note;
  bool is_hint = false;  // The note is about the table, and not about the run.
};

// One for each step that is not folded, up to `most`, with notes for the gap and for how the run
// ended. `is_terse` leaves out the name of the file that has most of the lines.
std::vector<Row> rows_of(const Run& run, bool is_terse, std::size_t most = SIZE_MAX);

}  // namespace bucle::trace
