#include "trace/rows.h"

#include <algorithm>
#include <cstdio>
#include <map>
#include <span>

#include "engine/wording.h"

namespace bucle::trace {
namespace {

using loop::StepKind;

std::string in_words(loop::Duration duration) {
  const double ms = loop::to_ms(duration);
  char text[32];
  if (ms < 1) {
    std::snprintf(text, sizeof text, "%.0fµs", ms * 1000);
  } else if (ms < 1000) {
    std::snprintf(text, sizeof text, ms < 10 ? "%.1fms" : "%.0fms", ms);
  } else {
    std::snprintf(text, sizeof text, "%.1fs", ms / 1000);
  }
  return text;
}

std::string counted(std::int64_t count, std::string_view noun) {
  return std::to_string(count) + ' ' + std::string{noun} + (count == 1 || noun == "io" ? "" : "s");
}

std::string joined(const std::string& left, const std::string& right) {
  return left + (left.empty() || right.empty() ? "" : " ") + right;
}

std::string in_words(const Change& change) {
  const auto quoted = [](const auto& value) { return value ? '"' + *value + '"' : "none"; };
  const std::string verdict = change.undone ? "never shown: " : "painted: ";
  if (change.type == "added") return verdict + change.name + " added to " + change.target;
  if (change.type == "removed") return verdict + change.name + " removed from " + change.target;
  return verdict + joined(change.target, change.type == "text" ? "text" : change.name) + ' ' +
         quoted(change.before) + " → " + quoted(change.after);
}

template <typename Row>
std::span<const Row> rows_in(const std::vector<Row>& rows, StepId step) {
  const auto found = std::ranges::equal_range(rows, step, {}, &Row::step);
  return {found.begin(), found.end()};
}

class Describer {
 public:
  explicit Describer(const Run& run) : run_{run}, numbers_(run.steps.size()) {
    for (const Task& task : run.tasks) {
      if (task.builtin || task.left <= task.queued) continue;
      moves_.push_back({task.queued, task.thread, task.kind, 1});
      moves_.push_back({task.left, task.thread, task.kind, -1});
    }
    std::ranges::sort(moves_, std::greater{}, &Move::step);
    for (const Change& change : run.changes) painted_.emplace(change.frame, &change);
  }

  std::vector<Row> describe() {
    std::vector<Row> rows;
    std::int64_t dropped = 0;
    StepId gap = std::ssize(run_.steps);
    for (const Gap& each : run_.gaps) {
      dropped += each.steps;
      gap = std::min(gap, each.before);
    }
    StepId shown = 0;
    for (StepId id = 0; id < std::ssize(run_.steps); ++id) {
      if (id == gap) rows.push_back({.note = "… " + counted(dropped, "step") + " dropped …"});
      if (run_.steps[id].builtin) continue;
      numbers_[id] = ++shown;
      rows.push_back(row_for(id));
    }
    rows.push_back({.note = ending(shown)});
    for (const std::string_view table : run_.truncated) {
      rows.push_back({.note = "The trace is too large for all of its " + std::string{table} + '.'});
    }
    return rows;
  }

 private:
  // A task joins a queue or leaves it.
  struct Move {
    StepId step;
    ThreadId thread;
    StepKind kind;
    int change;
  };

  Row row_for(StepId id) {
    const Step& step = run_.steps[id];
    Row row{.kind = step.kind};
    row.cells[kNumber] = {std::to_string(numbers_[id])};
    if (run_.threads.size() > 1) row.cells[kThread] = {run_.threads[step.thread].name};
    row.cells[kPhase] = {std::string{name_of(step.phase)}};
    row.cells[kKind] = {std::string{name_of(step.kind)}};
    row.cells[kFunction] = {joined(run_.title(step), short_place(step.place))};
    if (step.task != kNone) {
      const Task& task = run_.tasks[step.task];
      row.cells[kCause] = {
          joined(joined(number_behind(task.by), run_.strings[task.api]), short_place(task.from))};
      row.cells[kWaited] = {in_words(step.waited)};
    }
    row.cells[kRan] = {in_words(step.ran)};
    row.cells[kQueues] = {queues_after(id)};
    row.cells[kEffects] = effects_of(id);
    for (Cell& cell : row.cells) {
      for (std::string& line : cell) line = engine::printable(line);
    }
    return row;
  }

  std::string short_place(PlaceId place) const {
    const std::string whole = run_.describe(place);
    return whole.substr(whole.rfind('/') + 1);
  }

  // The nearest step in the chain of causes that has a row. A folded one takes its cause's number.
  std::string number_behind(StepId by) {
    for (; inherited_ <= by; ++inherited_) {
      const Step& step = run_.steps[inherited_];
      const StepId cause = step.task != kNone ? run_.tasks[step.task].by : kNone;
      if (step.builtin && cause != kNone) numbers_[inherited_] = numbers_[cause];
    }
    return by != kNone && numbers_[by] != 0 ? '#' + std::to_string(numbers_[by]) : "";
  }

  std::string queues_after(StepId id) {
    for (; !moves_.empty() && moves_.back().step <= id; moves_.pop_back()) {
      waiting_[{moves_.back().thread, moves_.back().kind}] += moves_.back().change;
    }
    std::string text;
    using enum StepKind;
    for (const StepKind kind :
         {kTick, kMicrotask, kTimer, kImmediate, kIo, kMessage, kEvent, kFrame, kIdle}) {
      const std::int64_t count = waiting_[{run_.steps[id].thread, kind}];
      if (count > 0) text += (text.empty() ? "" : ", ") + counted(count, name_of(kind));
    }
    return text;
  }

  // What the step printed, among its pushes and pops, and what it painted.
  Cell effects_of(StepId id) const {
    constexpr std::size_t kDeepestIndent = 10;
    Cell lines;
    std::size_t depth = 0;
    std::size_t printed = 0;
    const auto indent = [&] { return std::string(2 * std::min(depth, kDeepestIndent), ' '); };
    const std::span<const Output> output = rows_in(run_.output, id);
    const auto print_until = [&](std::size_t count) {
      std::string text;
      for (; printed < std::min(count, output.size()); ++printed) text += output[printed].text;
      for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
        end = std::min(text.find('\n', begin), text.size());
        lines.push_back(indent() + text.substr(begin, end - begin));
      }
    };
    for (const Call& call : rows_in(run_.calls, id)) {
      print_until(call.printed);
      if (!call.push && depth > 0) --depth;
      const std::string name = call.name != 0 ? run_.strings[call.name] : "(anonymous)";
      lines.push_back(indent() + (call.push ? "→ " : "← ") + name);
      if (call.push) ++depth;
    }
    print_until(output.size());
    for (auto [change, end] = painted_.equal_range(id); change != end; ++change) {
      lines.push_back(in_words(*change->second));
    }
    return lines;
  }

  std::string ending(StepId shown) const {
    const End& end = run_.end;
    std::string text = counted(shown, "step") + " in " + in_words(end.time);
    if (const StepId folded = std::ssize(run_.steps) - shown) {
      text += ", and " + std::to_string(folded) + " folded inside the built-ins";
    }
    if (end.reason == "limit") return text + ". Stopped by --for.";
    if (end.reason == "signal") return text + ". Stopped by " + end.message + '.';
    text += ". Exit code " + std::to_string(end.exit_code);
    if (end.reason != "error") return text + '.';
    const std::string where = end.place != kNone ? " at " + run_.describe(end.place) : "";
    return engine::printable(text + ", after an uncaught error" + where + ": " + end.message);
  }

  const Run& run_;
  std::vector<StepId> numbers_;  // As the table counts the steps, from 1.
  StepId inherited_ = 0;
  std::vector<Move> moves_;  // The earliest is last.
  std::map<std::pair<ThreadId, StepKind>, std::int64_t> waiting_;
  std::multimap<StepId, const Change*> painted_;
};

}  // namespace

std::vector<Row> rows_of(const Run& run) { return Describer{run}.describe(); }

}  // namespace bucle::trace
