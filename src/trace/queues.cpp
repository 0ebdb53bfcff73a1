#include "trace/queues.h"

#include <algorithm>
#include <utility>

namespace bucle::trace {

Queues::Queues(const Run& run)
    : run_{run},
      next_of_task_(run.tasks.size(), kNotYet),
      following_(run.steps.size(), kNotYet),
      waiting_(run.threads.size()) {
  for (StepId id = std::ssize(run.steps) - 1; id >= 0; --id) {
    const Step& step = run.steps[id];
    if (step.builtin || step.task == kNone) continue;
    following_[id] = std::exchange(next_of_task_[step.task], id);
  }
  for (TaskId id = 0; id < std::ssize(run.tasks); ++id) {
    const Task& task = run.tasks[id];
    if (task.builtin || task.left <= task.queued) continue;
    moves_.push_back({task.queued, id, true});
    moves_.push_back({task.left, id, false});
  }
  std::ranges::sort(moves_, std::greater{}, &Move::step);
}

std::set<Queues::Waiting>& Queues::queue_of(TaskId task) {
  const loop::StepKind kind = run_.tasks[task].kind;
  const Queue job = kind == loop::StepKind::kTick ? kTicks : kMicrotasks;
  return waiting_[run_.tasks[task].thread][is_job(kind) ? job : kTasks];
}

void Queues::advance_past(StepId id) {
  for (; visited_ <= id; ++visited_) {
    const TaskId task = run_.steps[visited_].task;
    if (task != kNone && next_of_task_[task] == visited_) {
      next_of_task_[task] = following_[visited_];
      std::set<Waiting>& queue = queue_of(task);
      if (queue.erase({visited_, task}) > 0) queue.insert({next_of_task_[task], task});
    }
    for (; !moves_.empty() && moves_.back().step <= visited_; moves_.pop_back()) {
      const Move& move = moves_.back();
      const Waiting entry{next_of_task_[move.task], move.task};
      if (move.joins) {
        queue_of(move.task).insert(entry);
      } else {
        queue_of(move.task).erase(entry);
      }
    }
  }
}

}  // namespace bucle::trace
