// From the log's numbering, which has holes, to the rows of a `Run`.
#include <algorithm>
#include <ranges>

#include "trace/log.h"

namespace bucle::trace {

StepId Log::row_of(StepId id) const {
  if (id < steps_.gap_begin()) return id;
  return id >= steps_.gap_end() ? id - steps_.dropped() : kNone;
}

// The row of the first step that is kept and not before `id`.
StepId Log::row_from(StepId id) const {
  const StepId row = row_of(std::min(id, steps_.size()));
  return row != kNone || id == kNone ? row : steps_.gap_begin();
}

Run Log::take_run() {
  Run run{.end = end};
  for (const Lane& lane : lanes_) run.threads.push_back(lane.thread);
  run.strings.resize(strings_.size());
  for (const auto& [text, id] : strings_) run.strings[id] = text;
  run.steps.reserve(static_cast<std::size_t>(steps_.size() - steps_.dropped()));
  steps_.for_each([&](const Step& step) { run.steps.push_back(step); });
  if (!run.steps.empty()) run.end.time = std::max(run.end.time, run.steps.back().start);
  run.output = export_rows(output_, "output", run);
  if (clipped_output_ && run.truncated.empty()) run.truncated.emplace_back("output");
  run.calls = export_rows(calls_, "calls", run);
  run.changes = export_rows(changes_, "changes", run);
  for (Change& change : run.changes) change.frame = row_of(change.frame);
  export_tasks(run);
  settle_tasks(run);
  export_gaps(run);
  export_places(run);
  return run;
}

template <typename Row>
std::vector<Row> Log::export_rows(Window<Row>& rows, std::string_view name, Run& run) {
  if (rows.dropped() > 0 && (rows.find(rows.gap_begin() - 1)->step < steps_.gap_begin() ||
                             rows.find(rows.gap_end())->step >= steps_.gap_end())) {
    run.truncated.push_back(name);
  }
  std::vector<Row> kept;
  rows.for_each([&](Row& row) {
    row.step = row_of(row.step);
    if (row.step != kNone) kept.push_back(std::move(row));
  });
  std::ranges::stable_sort(kept, {}, &Row::step);
  return kept;
}

void Log::export_tasks(Run& run) {
  constexpr std::size_t kMostWithoutStep = 2 * kSteps;
  boost::unordered_flat_map<TaskId, TaskId> row_of_task;
  row_of_task.reserve(run.steps.size());
  for (const Step& step : run.steps) row_of_task.emplace(step.task, kNone);
  std::vector<TaskId> shown;
  tasks_.for_each([&](loop::Cause cause, const Pending& task) {
    if (cause != loop::kNoCause && task.thread != kUnknownThread && shows(task))
      shown.push_back(cause);
  });
  std::ranges::sort(shown);

  run.tasks.reserve(std::min(shown.size(), run.steps.size() + kMostWithoutStep));
  std::size_t without_step = 0;
  for (const TaskId cause : shown) {
    if (const auto ran = row_of_task.find(cause); ran != row_of_task.end()) {
      ran->second = std::ssize(run.tasks);
    } else if (++without_step > kMostWithoutStep) {
      continue;
    }
    Task& row = run.tasks.emplace_back(*task(cause));
    row.by = row_of(row.by);
    row.queued = row_from(row.queued);
    row.left = row_from(row.left);
  }
  if (without_step > kMostWithoutStep) run.truncated.emplace_back("tasks");
  for (Step& step : run.steps) step.task = row_of_task[step.task];
}

// Adds to each task what only the later steps could tell.
void Log::settle_tasks(Run& run) {
  std::vector<StepId> next_queued(run.threads.size(), kNotYet);
  for (const Step& step : run.steps | std::views::reverse) {
    if (step.task == kNone) continue;
    Task& task = run.tasks[step.task];
    task.builtin &= step.builtin;
    if (task.kind != loop::StepKind::kMicrotask) continue;
    // No hook hears when an adoption is queued, but microtasks run in the order of their queueing.
    next_queued[step.thread] = task.queued = std::min(task.queued, next_queued[step.thread]);
  }
}

void Log::export_gaps(Run& run) const {
  const StepId count = std::ssize(run.steps);
  for (ThreadId thread = 0; thread < lanes_.size(); ++thread) {
    run.gaps.push_back({thread, count, lanes_[thread].steps});
  }
  for (StepId row = 0; row < count; ++row) {
    Gap& gap = run.gaps[run.steps[row].thread];
    --gap.steps;
    if (row >= steps_.gap_begin()) gap.before = std::min(gap.before, row);
  }
  std::erase_if(run.gaps, [](const Gap& gap) { return gap.steps == 0; });
}

void Log::export_places(Run& run) {
  std::map<std::string_view, std::uint32_t> rows;
  for (const Position& position : places) {
    const auto [row, is_new] = rows.emplace(position.file, static_cast<std::uint32_t>(rows.size()));
    if (is_new) run.sources.push_back({position.file, std::move(source_texts[position.file])});
    run.places.push_back({row->second, position.line, position.column});
  }
}

}  // namespace bucle::trace
