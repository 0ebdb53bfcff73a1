#pragma once

#include <array>
#include <set>

#include "trace/run.h"

namespace bucle::trace {

// Walks through a run, and knows which of the user's tasks wait after each step.
class Queues {
 public:
  enum Queue : std::uint8_t { kTicks, kMicrotasks, kTasks, kCount };

  struct Waiting {
    StepId next;  // The next step of the task that is not folded, or `kNotYet`.
    TaskId task;
    auto operator<=>(const Waiting&) const = default;
  };

  explicit Queues(const Run& run);

  // Steps must be visited in their order.
  void advance_past(StepId id);
  const std::set<Waiting>& waiting(ThreadId thread, Queue queue) const {
    return waiting_[thread][queue];
  }

 private:
  // A task joins its queue or leaves it.
  struct Move {
    StepId step;
    TaskId task;
    bool joins;
  };

  std::set<Waiting>& queue_of(TaskId task);

  const Run& run_;
  StepId visited_ = 0;
  std::vector<Move> moves_;           // The earliest is last.
  std::vector<StepId> next_of_task_;  // By task.
  std::vector<StepId> following_;     // By step: the next of the same task.
  std::vector<std::array<std::set<Waiting>, kCount>> waiting_;
};

}  // namespace bucle::trace
