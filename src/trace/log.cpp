#include "trace/log.h"

#include <algorithm>

namespace bucle::trace {

namespace {

bool may_be_handle(const Task& task) {
  return task.thread != Log::kUnknownThread &&
         (task.kind == loop::StepKind::kIo || task.kind == loop::StepKind::kMessage);
}

}  // namespace

ThreadId Log::add_thread(Thread thread) {
  lanes_.push_back({std::move(thread)});
  return static_cast<ThreadId>(lanes_.size() - 1);
}

void Log::close_thread(ThreadId thread, const loop::Registry& handles) {
  reopen_handles(handles);
  lanes_[thread].closed = true;
}

StringId Log::intern(std::string_view text) {
  if (const auto known = strings_.find(text); known != strings_.end()) return known->second;
  return strings_.emplace(text, static_cast<StringId>(strings_.size())).first->second;
}

StepId Log::add_step(const Step& step) {
  ++lanes_[step.thread].steps;
  return steps_.add(step);
}

loop::Cause Log::add_task(const Pending& task, ThreadId thread, const loop::Registry& handles) {
  // Only a task's own thread can tell whether it is a handle that is still open.
  if (tasks_.old_count() >= sweep_at_) {
    for (Lane& lane : lanes_) lane.owes_sweep = true;
  }
  if (std::exchange(lanes_[thread].owes_sweep, false)) sweep(thread, handles);
  return tasks_.add(task, [&](const Pending& old) { return may_be_handle(old) || shows(old); });
}

void Log::add_output(Output output) {
  constexpr std::size_t kLongest = 64 << 10;
  const std::size_t weight = sizeof output + std::min(output.text.size(), kLongest);
  if (output.text.size() > kLongest) {
    output.text = output.text.substr(0, kLongest) + "…\n";
    clipped_output_ = true;
  }
  output_.add(std::move(output), weight);
}

void Log::add_change(Change change) {
  const std::size_t weight = sizeof change + change.target.size() + change.name.size() +
                             change.before.value_or("").size() + change.after.value_or("").size();
  changes_.add(std::move(change), weight);
}

// Whether a step that is kept asked for the task, or has it in a queue.
bool Log::shows(const Task& task) const {
  const StepId first = task.by != kNone ? task.by : task.queued;
  // A promise that is never settled tells nobody, so its reactions would pile up.
  const bool may_never_come = task.queued == kNotYet || task.thread == kUnknownThread;
  return first < steps_.gap_begin() || (may_never_come ? first : task.left) >= steps_.gap_end();
}

// A step does not say whether its cause will bring another. Only the loop's registry knows.
void Log::reopen_handles(const loop::Registry& handles) {
  for (const loop::Registry::Entry& handle : handles.entries()) {
    if (Pending* open = task(handle.cause)) open->left = kNotYet;
  }
}

void Log::sweep(ThreadId thread, const loop::Registry& handles) {
  reopen_handles(handles);
  tasks_.erase_old_unless([&](const Pending& task) {
    return shows(task) ||
           (may_be_handle(task) && task.thread != thread && !lanes_[task.thread].closed);
  });
  sweep_at_ = std::max(kFewestToSweep, 2 * tasks_.old_count());
}

}  // namespace bucle::trace
