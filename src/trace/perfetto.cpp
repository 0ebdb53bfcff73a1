// A run in Chrome's trace-event format.
#include "trace/formats.h"
#include "trace/json_values.h"

namespace bucle::trace {
namespace {

Json event(std::string_view type, std::string_view name, ThreadId thread, loop::Time time) {
  return {{"ph", type}, {"name", name}, {"pid", 1}, {"tid", thread + 1}, {"ts", micros(time)}};
}

// An event of no length would be invisible, and no arrow could find it.
constexpr loop::Duration kShortestSlice{100};

Json slice_of(const Run& run, const Step& step) {
  const std::string title = run.title(step);
  const std::string kind{name_of(step.kind)};
  Json slice = event("X", title.empty() ? kind : kind + ' ' + title, step.thread, step.start);
  slice["cat"] = step.builtin ? "bucle.builtin" : "bucle";
  slice["dur"] = micros(std::max(step.ran, kShortestSlice));
  Json& args = slice["args"] = {{"phase", name_of(step.phase)}, {"waited", micros(step.waited)}};
  if (step.place != kNone) args["at"] = run.describe(step.place);
  if (step.task != kNone) {
    args["scheduledWith"] = run.strings[run.tasks[step.task].api];
    args["scheduledAt"] = run.describe(run.tasks[step.task].from);
  }
  return slice;
}

}  // namespace

std::string to_perfetto(const Run& run) {
  std::string text = R"({"traceEvents":[)";
  const auto add = [&](const Json& each) { (text += text_of(each)) += ",\n"; };
  const auto add_name = [&](std::string_view what, ThreadId thread, std::string_view name) {
    Json naming = event("M", what, thread, {});
    naming["cat"] = "__metadata";
    naming["args"]["name"] = name;
    add(naming);
  };
  add_name("process_name", 0, "bucle");
  for (ThreadId thread = 0; thread < run.threads.size(); ++thread) {
    add_name("thread_name", thread, run.threads[thread].name);
  }

  // Steps that take no virtual time would all fall on one point, so each is moved after the last.
  std::vector<loop::Time> starts;
  std::vector<loop::Time> free_from(run.threads.size());
  auto output = run.output.begin();
  for (StepId row = 0; row < std::ssize(run.steps); ++row) {
    Step step = run.steps[row];
    const StepId by = step.task != kNone ? run.tasks[step.task].by : kNone;
    step.start = step.start / kShortestSlice * kShortestSlice;
    step.start = std::max(step.start, free_from[step.thread]);
    if (by != kNone && by < row) step.start = std::max(step.start, starts[by] + kShortestSlice);
    starts.push_back(step.start);
    free_from[step.thread] =
        step.start + std::max(step.ran / kShortestSlice * kShortestSlice, kShortestSlice);

    Json slice = slice_of(run, step);
    slice["args"]["step"] = row + 1;
    std::string printed;
    for (; output != run.output.end() && output->step == row; ++output) printed += output->text;
    if (!printed.empty()) slice["args"]["output"] = printed;
    add(slice);
    if (by == kNone || by >= row) continue;

    const std::string& api = run.strings[run.tasks[step.task].api];
    const Json arrow{{"cat", "bucle"}, {"id", row + 1}, {"bp", "e"}};
    for (Json end : {event("s", api, run.steps[by].thread, starts[by]),
                     event("f", api, step.thread, step.start)}) {
      end.update(arrow);
      add(end);
    }
  }
  text.resize(text.size() - 2);
  return text += "]}\n";
}

}  // namespace bucle::trace
