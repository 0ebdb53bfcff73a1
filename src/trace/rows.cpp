#include "trace/rows.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <span>

#include "engine/wording.h"
#include "trace/queues.h"

namespace bucle::trace {
namespace {

using engine::count_of;
using engine::printable;
using loop::StepKind;

constexpr std::size_t kMostNotes = 8;

std::string in_words(loop::Duration duration) {
  const double ms = loop::to_ms(duration);
  if (ms < 1) return std::to_string(std::llround(ms * 1000)) + "µs";
  if (ms >= 10 && ms < 1000) return std::to_string(std::llround(ms)) + "ms";
  const std::int64_t tenths = std::llround(ms < 10 ? ms * 10 : ms / 100);
  return std::to_string(tenths / 10) + '.' + std::to_string(tenths % 10) + (ms < 10 ? "ms" : "s");
}

std::string joined(std::string left, const std::string& right) {
  if (!left.empty() && !right.empty()) left += ' ';
  left += right;
  return left;
}

std::string in_quotes(const std::optional<std::string>& value) {
  if (!value) return "none";
  std::string text = "\"";
  for (const char letter : *value) letter == '\n' ? text += "\\n" : text += letter;
  return text + '"';
}

std::string in_words(const Change& change) {
  if (change.type == "added") return change.name + " added to " + change.target;
  if (change.type == "removed") return change.name + " removed from " + change.target;
  const std::string part = change.type == "style" ? "style." + change.name : change.name;
  return joined(change.target, change.type == "text" ? "text" : part) + ' ' +
         in_quotes(change.before) + " → " + in_quotes(change.after);
}

// The last part of its path, after its package's name if it has one.
std::string short_name(const Source& source) {
  constexpr std::string_view kPackages = "node_modules/";
  const std::string& path = source.name;
  std::string file = path.substr(path.rfind('/') + 1);
  const std::size_t packages = path.rfind(kPackages);
  if (packages == std::string::npos) return file;
  const std::size_t begin = packages + kPackages.size();
  return path.substr(begin, path.find('/', begin) + 1 - begin) + file;
}

template <typename Row>
std::span<const Row> rows_in(const std::vector<Row>& rows, StepId step) {
  const auto found = std::ranges::equal_range(rows, step, {}, &Row::step);
  return {found.begin(), found.end()};
}

class Describer {
 public:
  Describer(const Run& run, bool is_terse)
      : run_{run}, numbers_(run.steps.size()), settles_(run.steps.size() + 1), queues_{run} {
    std::vector<std::size_t> uses(run.sources.size());
    for (StepId id = 0; id < std::ssize(run.steps); ++id) {
      const Step& step = run.steps[id];
      const StepId by = step.task != kNone ? run.tasks[step.task].by : kNone;
      // A folded step takes the number of its cause.
      numbers_[id] = !step.builtin ? ++shown_ : by != kNone ? numbers_[by] : 0;
      if (step.place == kNone) continue;
      // Only the user's files have their text.
      const std::uint32_t source = run.places[step.place].source;
      if (run.sources[source].text) ++uses[source];
    }
    for (const Task& task : run.tasks) {
      if (task.kind == StepKind::kMicrotask && task.queued > task.by) settles_[task.queued] = true;
    }
    for (const Change& change : run.changes) painted_.emplace(change.frame, &change);
    for (const Source& source : run.sources) files_.push_back(short_name(source));
    const auto most_used = std::ranges::max_element(uses);
    if (is_terse && most_used != uses.end() && *most_used > 0) {
      unnamed_file_.swap(files_[most_used - uses.begin()]);
    }
  }

  std::vector<Row> describe(std::size_t most) {
    std::vector<Row> rows;
    rows.reserve(std::min(most, static_cast<std::size_t>(shown_)) + kMostNotes);
    std::int64_t dropped = 0;
    StepId gap = std::ssize(run_.steps);
    for (const Gap& each : run_.gaps) {
      dropped += each.steps;
      gap = std::min(gap, each.before);
    }
    for (StepId id = 0; id < std::ssize(run_.steps) && rows.size() < most; ++id) {
      if (id == gap) rows.push_back({.note = "… " + count_of(dropped, "step") + " dropped …"});
      if (!run_.steps[id].builtin) rows.push_back(row_for(id));
    }
    if (painted_.contains(kNone)) rows.push_back(row_for_unpainted());
    rows.push_back({.note = printable(ending())});
    for (const std::string_view table : run_.truncated) {
      rows.push_back({.note = "The trace is too large for all of its " + std::string{table} + '.'});
    }
    if (!unnamed_file_.empty()) {
      rows.push_back(
          {.note = "Lines with no file are in " + printable(unnamed_file_) + '.', .is_hint = true});
    }
    return rows;
  }

 private:
  Row row_for(StepId id) {
    const Step& step = run_.steps[id];
    Row row{.kind = step.kind};
    row.cells[kNumber] = {std::to_string(numbers_[id])};
    if (run_.threads.size() > 1) row.cells[kThread] = {run_.threads[step.thread].name};
    row.cells[kPhase] = {std::string{name_of(step.phase)}};
    row.cells[kKind] = {std::string{name_of(step.kind)}};
    row.cells[kFunction] = {joined(title_of(id), short_place(step.place))};
    if (step.task != kNone) {
      row.cells[kCause] = {cause_of(step)};
      row.cells[kWaited] = {in_words(step.waited)};
    }
    row.cells[kRan] = {in_words(step.ran)};
    queues_.advance_past(id);
    row.cells[kTicks] = {listed(queues_.waiting(step.thread, Queues::kTicks))};
    row.cells[kMicrotasks] = {listed(queues_.waiting(step.thread, Queues::kMicrotasks))};
    row.cells[kTasks] = {listed(queues_.waiting(step.thread, Queues::kTasks))};
    row.cells[kEffects] = effects_of(id);
    for (const Column column : {kThread, kFunction, kCause, kEffects}) {
      for (std::string& line : row.cells[column]) line = printable(line);
    }
    return row;
  }

  Row row_for_unpainted() const {
    Row row;
    row.cells[kFunction] = {"(no frame followed)"};
    add_changes(kNone, row.cells[kEffects]);
    for (std::string& line : row.cells[kEffects]) line = printable(line);
    return row;
  }

  // Where none of the program's functions is known to have run, what the step did stands in.
  std::string title_of(StepId id) const {
    const Step& step = run_.steps[id];
    if (std::string title = run_.title(step); !title.empty()) return title;
    const std::span<const Output> output = rows_in(run_.output, id);
    if (!output.empty() && output.back().uncaught) return "(reports an error)";
    if (!output.empty() && step.kind == StepKind::kMessage) return "(a worker's output)";
    if (step.phase == loop::Phase::kPaint) return "(paints)";
    return settles_[id] ? "(settles a promise)" : "";
  }

  std::string cause_of(const Step& step) const {
    const Task& task = run_.tasks[step.task];
    std::string api = run_.strings[task.api];
    if (task.delay >= 0) api += '(' + std::to_string(std::llround(task.delay)) + ')';
    const bool is_input = step.phase == loop::Phase::kInput && task.by == kNone;
    return joined(joined(is_input ? "user" : number_of(task.by), api), short_place(task.from));
  }

  std::string short_place(PlaceId id) const {
    if (id == kNone) return "";
    const Place& place = run_.places[id];
    return files_[place.source] + ':' + std::to_string(place.line);
  }

  std::string number_of(StepId id) const {
    return id != kNone && numbers_[id] != 0 ? '#' + std::to_string(numbers_[id]) : "";
  }

  // Each task by the step that it will become, or by its API if it never runs.
  std::string listed(const std::set<Queues::Waiting>& queue) const {
    constexpr std::size_t kRoom = 14;
    std::string text;
    std::size_t left = queue.size();
    for (const auto& [next, task] : queue) {
      const std::string item =
          next != kNotYet ? number_of(next) : run_.strings[run_.tasks[task].api];
      if (!text.empty() && text.size() + item.size() >= kRoom)
        return text + " +" + std::to_string(left);
      text = joined(std::move(text), item);
      --left;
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
      for (; printed < std::min(count, output.size()); ++printed) {
        const Output& each = output[printed];
        // The whole report is on standard error.
        text += each.uncaught ? "uncaught: " + *each.uncaught + '\n' : each.text;
      }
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
    add_changes(id, lines);
    return lines;
  }

  // A frame may have thousands, so those that read alike are counted, and only the first are said.
  void add_changes(StepId frame, Cell& lines) const {
    constexpr std::size_t kMostSaid = 20;
    std::vector<std::pair<std::string, std::size_t>> said;
    std::size_t unsaid = 0;
    for (auto [entry, end] = painted_.equal_range(frame); entry != end; ++entry) {
      const Change& change = *entry->second;
      const std::string verdict = change.undone    ? "never shown"
                                  : frame != kNone ? "painted"
                                                   : "to be painted";
      std::string line = joined(verdict, number_of(change.step)) + ": " + in_words(change);
      if (const auto same = std::ranges::find(said, line, &decltype(said)::value_type::first);
          same != said.end()) {
        ++same->second;
      } else if (said.size() < kMostSaid) {
        said.emplace_back(std::move(line), 1);
      } else {
        ++unsaid;
      }
    }
    for (const auto& [line, count] : said) {
      lines.push_back(count > 1 ? line + " (" + std::to_string(count) + " times)" : line);
    }
    if (unsaid > 0) lines.push_back("and " + count_of(unsaid, "more change"));
  }

  std::string ending() const {
    const End& end = run_.end;
    std::string text = count_of(shown_, "step") + " in " + in_words(end.time);
    if (const StepId folded = std::ssize(run_.steps) - shown_) {
      text += ", and " + std::to_string(folded) + " folded inside the built-ins";
    }
    if (end.reason == "limit") return text + ". Stopped by --for.";
    if (end.reason == "signal") return text + ". Stopped by " + end.message + '.';
    text += ". Exit code " + std::to_string(end.exit_code);
    if (end.reason != "error") return text + '.';
    const std::string where = end.place != kNone ? " at " + run_.describe(end.place) : "";
    return text + ", after an uncaught error" + where + ": " + end.message;
  }

  const Run& run_;
  std::vector<StepId> numbers_;  // As the table counts the steps, from 1.
  StepId shown_ = 0;
  std::vector<bool> settles_;  // Whether the step queues a reaction that was waiting.
  Queues queues_;
  std::vector<std::string> files_;
  std::string unnamed_file_;
  std::multimap<StepId, const Change*> painted_;
};

}  // namespace

std::vector<Row> rows_of(const Run& run, bool is_terse, std::size_t most) {
  return Describer{run, is_terse}.describe(most);
}

}  // namespace bucle::trace
