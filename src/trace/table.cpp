// Lays the rows out in the terminal's width.
#include <algorithm>
#include <numeric>
#include <utility>

#include "engine/wording.h"
#include "trace/formats.h"
#include "trace/rows.h"

namespace bucle::trace {
namespace {

using Widths = std::array<std::size_t, kColumnCount>;

constexpr std::string_view kHeadings[kColumnCount] = {
    "#",      "thread", "phase", "kind",       "function", "scheduled by",
    "waited", "ran",    "ticks", "microtasks", "tasks",    "output"};
constexpr std::size_t kGutter = 2;
// These columns wrap: at first only their few longest lines, and at worst down to `kNarrowest`.
constexpr Column kElastic[] = {kFunction, kCause, kEffects};
constexpr std::size_t kWidestUnwrapped = 26;
constexpr std::size_t kNarrowest = 8;
constexpr std::size_t kCramped = 16;
// These go, in this order, before many rows wrap. The others go only before all are cramped.
constexpr Column kExpendable[] = {kWaited, kRan, kTasks, kTicks, kMicrotasks};
constexpr Column kImportant[] = {kPhase, kCause};

constexpr std::string_view kBold = "1";
constexpr std::string_view kDim = "2";
// In the order of `StepKind`.
constexpr std::string_view kKindColors[] = {"1",  "33", "32", "35", "36",
                                            "34", "31", "32", "2",  "34"};

std::size_t total(const Widths& widths) {
  const auto shown = static_cast<std::size_t>(kColumnCount - std::ranges::count(widths, 0));
  return std::reduce(widths.begin(), widths.end()) + kGutter * (std::max(shown, 1UZ) - 1);
}

// A column with nothing in it has no width.
Widths natural_widths(const std::vector<Row>& rows, std::size_t limit) {
  Widths widths{};
  for (const Row& row : rows) {
    for (std::size_t column = 0; column < kColumnCount; ++column) {
      for (const std::string& line : row.cells[column]) {
        // No text is wider than it is long.
        if (line.size() <= widths[column]) continue;
        const std::size_t width = std::min(engine::width_of(line), limit);
        widths[column] = std::max({widths[column], width, kHeadings[column].size()});
      }
    }
  }
  return widths;
}

// The widths at which nine in ten rows need no wrapping, unless they are very long.
Widths comfortable_widths(const std::vector<Row>& rows, Widths widths) {
  for (const Column column : kElastic) {
    std::vector<std::size_t> lengths{0};
    for (const Row& row : rows) {
      for (const std::string& line : row.cells[column]) lengths.push_back(line.size());
    }
    const auto usual = lengths.begin() + std::ssize(lengths) * 9 / 10;
    std::ranges::nth_element(lengths, usual);
    widths[column] =
        std::min(widths[column], std::clamp(*usual, kHeadings[column].size(), kWidestUnwrapped));
  }
  return widths;
}

// Takes from the column that is furthest above its floor.
Widths squeezed(Widths widths, const Widths& floors, std::size_t limit) {
  const auto spare = [&](Column each) {
    return widths[each] - std::min(floors[each], widths[each]);
  };
  while (total(widths) > limit) {
    const Column widest = std::ranges::max(kElastic, {}, spare);
    if (spare(widest) == 0) break;
    --widths[widest];
  }
  return widths;
}

Widths fitted(Widths widths, const Widths& comfortable, std::size_t limit) {
  for (const Column column : kExpendable) {
    if (total(squeezed(widths, comfortable, limit)) > limit) widths[column] = 0;
  }
  Widths floors;
  floors.fill(kCramped);
  for (const Column column : kImportant) {
    if (total(squeezed(widths, floors, limit)) > limit) widths[column] = 0;
  }
  widths = squeezed(widths, comfortable, limit);
  floors.fill(kNarrowest);
  return squeezed(widths, floors, limit);
}

bool is_queue(std::size_t column) { return column >= kTicks && column <= kTasks; }

std::vector<Row> hints(const Widths& comfortable, const Widths& shown) {
  std::vector<Row> rows;
  if (shown[kTicks] + shown[kMicrotasks] + shown[kTasks] > 0) {
    rows.push_back(
        {.note = "The queues list what waits after each step, by the step that it will become.",
         .is_hint = true});
  }
  std::string hidden;
  for (std::size_t column = 0; column < kColumnCount; ++column) {
    if (comfortable[column] == 0 || shown[column] > 0) continue;
    (hidden += hidden.empty() ? "" : ", ") += kHeadings[column];
  }
  if (hidden.empty()) return rows;
  const std::string needed = std::to_string(total(comfortable));
  rows.push_back(
      {.note = "A width of " + needed + " would also show: " + hidden + '.', .is_hint = true});
  return rows;
}

class Printer {
 public:
  Printer(Widths widths, Terminal terminal) : widths_{widths}, terminal_{terminal} {}

  void print_headings() {
    Row row;
    for (std::size_t column = 0; column < kColumnCount; ++column) {
      row.cells[column] = {std::string{kHeadings[column]}};
    }
    print_cells(row, kBold);
  }

  void print(const Row& row) {
    if (row.note.empty()) return print_cells(row, "");
    for (const std::string& line : engine::wrap(row.note, terminal_.width)) {
      add(line, row.is_hint ? kDim : kBold);
      text_ += '\n';
    }
  }

  std::string take() { return std::move(text_); }

 private:
  void add(std::string_view text, std::string_view style) {
    const bool is_styled = terminal_.color && !style.empty() && !text.empty();
    if (is_styled) ((text_ += "\x1b[") += style) += 'm';
    text_ += text;
    if (is_styled) text_ += "\x1b[0m";
  }

  static std::string_view style_of(const Row& row, std::size_t column) {
    if (column == kKind) return kKindColors[std::to_underlying(row.kind)];
    return column == kNumber || column == kWaited || column == kRan || is_queue(column) ? kDim : "";
  }

  void print_cells(const Row& row, std::string_view style) {
    std::array<Cell, kColumnCount> cells;
    std::size_t height = 1;
    for (std::size_t column = 0; column < kColumnCount; ++column) {
      if (widths_[column] == 0) continue;
      for (const std::string& line : row.cells[column]) {
        if (line.size() <= widths_[column]) {
          cells[column].push_back(line);
        } else {
          std::ranges::move(engine::wrap(line, widths_[column]), std::back_inserter(cells[column]));
        }
      }
      height = std::max(height, cells[column].size());
    }
    for (std::size_t line = 0; line < height; ++line) {
      std::size_t owed = 0;  // Blanks, which are written only before more text.
      for (std::size_t column = 0; column < kColumnCount; ++column) {
        if (widths_[column] == 0) continue;
        const std::string_view text =
            line < cells[column].size() ? cells[column][line] : std::string_view{};
        const std::size_t spare =
            widths_[column] - std::min(engine::width_of(text), widths_[column]);
        const bool is_number = column == kNumber || column == kWaited || column == kRan;
        if (is_number) owed += spare;
        if (!text.empty()) text_.append(std::exchange(owed, 0), ' ');
        add(text, style.empty() ? style_of(row, column) : style);
        owed += (is_number ? 0 : spare) + kGutter;
      }
      text_ += '\n';
    }
  }

  Widths widths_;
  Terminal terminal_;
  std::string text_;
};

}  // namespace

std::string to_table(const Run& run, Terminal terminal) {
  constexpr std::size_t kSample = 1000;
  const std::vector<Row> sample = rows_of(run, false, kSample);
  Widths spacious = natural_widths(sample, terminal.width);
  spacious[kEffects] = std::min(spacious[kEffects], kWidestUnwrapped);
  const std::vector<Row> rows = rows_of(run, total(spacious) > terminal.width);
  const Widths natural = natural_widths(rows, terminal.width);
  const Widths comfortable = comfortable_widths(rows, natural);
  const Widths widths = fitted(natural, comfortable, terminal.width);
  Printer printer{widths, terminal};
  printer.print_headings();
  for (const Row& row : rows) printer.print(row);
  for (const Row& row : hints(comfortable, widths)) printer.print(row);
  return printer.take();
}

}  // namespace bucle::trace
