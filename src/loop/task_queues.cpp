#include "loop/task_queues.h"

namespace bucle::loop {
namespace {

Time sort_time(const Task& task, Queue queue) {
  return queue >= Queue::kDelayed ? task.due : Time::zero();
}

}  // namespace

TaskQueues::Slot TaskQueues::add(Task task, Queue queue) {
  if (free_.empty()) {
    free_.push_back(static_cast<Slot>(entries_.size()));
    entries_.emplace_back();
  }
  const Slot slot = free_.back();
  free_.pop_back();
  if (task.referenced) ++referenced_;
  const auto place = line(queue).emplace_hint(
      line(queue).end(), std::pair{sort_time(task, queue), ++last_order_}, slot);
  entries_[slot] = {std::move(task), place, queue, true};
  return slot;
}

void TaskQueues::requeue(Slot slot, Queue queue) { move(slot, queue, ++last_order_); }

void TaskQueues::set_priority(Slot slot, Priority priority) {
  entries_[slot].task.priority = priority;
  if (entries_[slot].queue < Queue::kDelayed) move(slot, queue_of(priority), order(slot));
}

void TaskQueues::set_referenced(Slot slot, bool referenced) {
  if (std::exchange(entries_[slot].task.referenced, referenced)) --referenced_;
  if (referenced) ++referenced_;
}

void TaskQueues::remove(Slot slot) {
  set_referenced(slot, false);
  Entry& entry = entries_[slot];
  line(entry.queue).erase(entry.place);
  entry.pending = false;
  free_.push_back(slot);
}

TaskQueues::Slot TaskQueues::first(Queue queue) const {
  const Line& tasks = lines_[std::to_underlying(queue)];
  return tasks.empty() ? kNone : tasks.begin()->second;
}

TaskQueues::Slot TaskQueues::older(Slot left, Slot right) const {
  if (left == kNone || right == kNone) return std::min(left, right);
  return order(left) < order(right) ? left : right;
}

void TaskQueues::move(Slot slot, Queue queue, Order order) {
  Entry& entry = entries_[slot];
  Line::node_type node = line(entry.queue).extract(entry.place);
  node.key() = {sort_time(entry.task, queue), order};
  entry.place = line(queue).insert(line(queue).end(), std::move(node));
  entry.queue = queue;
}

}  // namespace bucle::loop
