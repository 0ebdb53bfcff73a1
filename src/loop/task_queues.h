#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <map>
#include <vector>

#include "loop/completion.h"
#include "loop/time.h"

namespace bucle::loop {

// Most urgent first. A continuation is what follows `scheduler.yield()`.
enum class Priority : std::uint8_t {
  kInput,
  kOverdueFrame,
  kUserBlockingContinuation,
  kUserBlocking,
  kContinuation,
  kNormal,
  kBackgroundContinuation,
  kBackground,
};

// Where a page's task waits. The first eight are runnable, one for each priority.
enum class Queue : std::uint8_t {
  kNormal = std::to_underlying(Priority::kNormal),
  // Runnable at normal priority too, but Chromium tells them apart.
  kFallenDue = std::to_underlying(Priority::kBackground) + 1,
  kArrivals,
  // Waiting for a time. A hidden page holds back the two kinds of timer.
  kDelayed,
  kTimers,
  kChainedTimers,
  // Waiting for an occasion.
  kFrameCallbacks,
  kIdleCallbacks,
};

constexpr Queue queue_of(Priority priority) { return static_cast<Queue>(priority); }

struct Task {
  Phase source;
  Priority priority = Priority::kNormal;
  StepKind kind = StepKind::kEvent;
  bool referenced = true;
  std::uint8_t nesting = 0;  // How many timers in a row led to this one.
  Cause cause = kNoCause;
  Time due{};
  Duration period = kNever;  // Of an interval.
  Action completion;         // Empty if the host holds the callback.
};

// A page's pending tasks. Each is in one queue, ordered by time and then by when it was put there.
class TaskQueues {
 public:
  // Names a pending task. Slots are small and reused, so the host can index an array by them.
  using Slot = std::uint32_t;
  static constexpr Slot kNone = std::numeric_limits<Slot>::max();
  // Grows with each `add` and `requeue`, across all queues.
  using Order = std::uint64_t;

  Slot add(Task task, Queue queue);
  void requeue(Slot slot, Queue queue);
  // A runnable task keeps its age among those of its new priority.
  void set_priority(Slot slot, Priority priority);
  void set_referenced(Slot slot, bool referenced);
  void remove(Slot slot);

  bool pending(Slot slot) const { return slot < entries_.size() && entries_[slot].pending; }
  Task& operator[](Slot slot) { return entries_[slot].task; }
  Slot first(Queue queue) const;
  Order order(Slot slot) const { return entries_[slot].place->first.second; }
  Order last_order() const { return last_order_; }
  // Whichever was queued first. Either may be `kNone`.
  Slot older(Slot left, Slot right) const;
  std::size_t referenced() const { return referenced_; }

 private:
  using Line = std::map<std::pair<Time, Order>, Slot>;
  struct Entry {
    Task task;
    Line::iterator place;
    Queue queue;
    bool pending;
  };

  Line& line(Queue queue) { return lines_[std::to_underlying(queue)]; }
  void move(Slot slot, Queue queue, Order order);

  std::array<Line, std::to_underlying(Queue::kIdleCallbacks) + 1> lines_;
  std::vector<Entry> entries_;
  std::vector<Slot> free_;
  Order last_order_ = 0;
  std::size_t referenced_ = 0;
};

}  // namespace bucle::loop
