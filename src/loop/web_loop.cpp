// Which task of a page runs next.
#include "loop/web_loop.h"

#include <utility>

namespace bucle::loop {
namespace {

// After this many timers that fell due, Chromium lets a younger task that had no delay through.
constexpr std::uint8_t kMostOvertaken = 3;
// The longest that a search supposes a quick task to have taken.
constexpr Duration kSlowTask = milliseconds{4};

StepKind kind_of(Phase source) {
  if (source == Phase::kMessages) return StepKind::kMessage;
  if (source == Phase::kNetwork) return StepKind::kIo;
  return source == Phase::kTimers ? StepKind::kTimer : StepKind::kEvent;
}

}  // namespace

WebLoop::Step WebLoop::next() {
  finish_step();
  if (rendering_) {
    const Step step = continue_frame();
    if (rendering_) return step;
  }
  while (!reached_limit()) {
    clock().begin_turn();
    poll();
    const Time now = clock().now();
    release_due(now);
    hurry_frame(now);
    const Slot slot = pick(now);
    if (slot != kNone) return slot == frame_ ? begin_frame() : begin(slot);
    if (!alive()) break;
    sleep();
  }
  return {Step::kEnd};
}

void WebLoop::finish_step() {
  if (observer() != nullptr) observer()->ended();
  nesting_ = 0;
  if (const auto source = std::exchange(delivering_, nullptr)) {
    --source->turns_;
    for (const std::size_t waiting = source->waiting(false); source->turns_ < waiting;) {
      queue_message(source);
    }
  }
  in_step_ = false;
}

WebLoop::Slot WebLoop::pick(Time now) {
  for (std::uint8_t rank = 0; rank <= std::to_underlying(Priority::kBackground); ++rank) {
    const auto priority = static_cast<Priority>(rank);
    // The frame that shows the effect of an input goes before all tasks but further input.
    if (answering_input_ && priority > Priority::kOverdueFrame) return kNone;
    const Slot slot =
        priority == Priority::kNormal ? pick_normal() : tasks_.first(queue_of(priority));
    if (slot == kNone) continue;
    if (schedule() == nullptr || !outlast_timer(Choice::kSlowTask, now)) return slot;
    if (priority > Priority::kNormal) return pick(clock().now());
    while (outlast_timer(Choice::kSlowerTask, now)) continue;
    return slot;
  }
  return pick_idle_callback(now);
}

// A search may suppose that the task which ended at `ended` took until the next timer was due.
bool WebLoop::outlast_timer(Choice choice, Time ended) {
  if (next_timer() - ended > kSlowTask || choose(choice, 2) == 0) return false;
  clock().sleep(next_timer() - clock().now());
  release_due(clock().now());
  return true;
}

WebLoop::Slot WebLoop::pick_normal() {
  const Slot posted = tasks_.first(Queue::kNormal);
  const Slot due = tasks_.first(Queue::kFallenDue);
  const Slot arrival = tasks_.first(Queue::kArrivals);
  const Slot undelayed = tasks_.older(posted, arrival);
  if (undelayed == kNone) return due;
  if (tasks_.older(due, undelayed) == due && overtaken_++ < kMostOvertaken) return due;
  overtaken_ = 0;
  // The page's own tasks keep their order, but what came from outside might have come later.
  const Slot own = tasks_.older(posted, due);
  if (undelayed == arrival && own != kNone && choose(Choice::kTaskQueue, 2) == 1) return own;
  return undelayed;
}

WebLoop::Step WebLoop::begin(Slot slot) {
  Task& task = tasks_[slot];
  const Phase source = task.source;
  enter(source, task.kind, task.cause);
  nesting_ = task.nesting;
  completion_ = std::exchange(task.completion, nullptr);
  if (task.period == kNever) {
    tasks_.remove(slot);
  } else {
    repeat(slot);
  }
  return {completion_ ? Step::kCompletion : Step::kCallback, source, slot};
}

void WebLoop::enter(Phase phase, StepKind kind, Cause cause) {
  if (observer() != nullptr) {
    if (phase != phase_) observer()->entered(phase);
    observer()->began(kind, cause);
  }
  phase_ = phase;
  in_step_ = true;
}

WebLoop::Slot WebLoop::queue_task(Phase source, std::string_view label, Priority priority,
                                  Duration delay) {
  Task task{.source = source, .priority = priority, .kind = kind_of(source)};
  task.cause = announce(task.kind, label);
  if (delay <= Duration::zero()) {
    return tasks_.add(std::move(task),
                      source == Phase::kNetwork ? Queue::kArrivals : queue_of(priority));
  }
  task.due = clock().now() + delay;
  return tasks_.add(std::move(task), Queue::kDelayed);
}

WebLoop::Slot WebLoop::queue_input(std::string_view label, Duration delay) {
  if (delay > Duration::zero() && choose(Choice::kInputArrival, 2) == 1) delay += frame_interval_;
  return queue_task(Phase::kInput, label, Priority::kInput, delay);
}

void WebLoop::enqueue(Completion completion, Delivery /*delivery*/) {
  const Phase source = completion.kind == StepKind::kMessage ? Phase::kMessages : Phase::kNetwork;
  tasks_.add({.source = source,
              .kind = completion.kind,
              .cause = completion.cause,
              .completion = std::move(completion.run)},
             in_step_ ? Queue::kNormal : Queue::kArrivals);
}

// As in Chromium, a port's first message is queued when it is sent, and those behind it only once
// that one has been delivered.
void WebLoop::offer(std::shared_ptr<MessageSource> source) {
  if (source->turns_ == 0 && source->waiting(false) > 0) queue_message(source);
}

void WebLoop::queue_message(const std::shared_ptr<MessageSource>& source) {
  auto deliver = [this, source] {
    delivering_ = source;
    if (source->waiting(false) > 0) source->deliver();
  };
  post({std::move(deliver), source->cause(source->turns_++), StepKind::kMessage});
}

void WebLoop::cancel(Slot slot) {
  if (!tasks_.pending(slot)) return;
  retract(tasks_[slot].cause);
  tasks_.remove(slot);
}

void WebLoop::set_priority(Slot slot, Priority priority) {
  if (tasks_.pending(slot)) tasks_.set_priority(slot, priority);
}

void WebLoop::set_referenced(Slot slot, bool referenced) {
  if (tasks_.pending(slot)) tasks_.set_referenced(slot, referenced);
}

void WebLoop::abandon() {
  Loop::abandon();
  completion_ = nullptr;
  delivering_ = nullptr;
  frame_ = kNone;
  // Moved out first, since destroying a completion may post another.
  const TaskQueues dropped = std::exchange(tasks_, {});
}

}  // namespace bucle::loop
