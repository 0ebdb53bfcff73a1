// A page's timers: the clamp on nested ones, intervals, and the throttling of a hidden page.
// https://html.spec.whatwg.org/multipage/timers-and-user-prompts.html#timer-initialisation-steps
#include <algorithm>

#include "loop/web_loop.h"

namespace bucle::loop {
namespace {

using std::chrono::minutes;
using std::chrono::seconds;

constexpr std::uint8_t kDeepestUnclamped = 6;
constexpr Duration kClamp = milliseconds{4};
constexpr Duration kHiddenWakeUps = seconds{1};
constexpr Duration kLongHidden = minutes{5};
constexpr Duration kLongHiddenWakeUps = minutes{1};
// What a search may let pass before a timer is set. A whole millisecond can make two deadlines
// equal, and the last leaves room for a task between them.
constexpr Duration kPauses[] = {{}, milliseconds{1}, microseconds{1100}};
constexpr Queue kWaitingForTime[] = {Queue::kDelayed, Queue::kTimers, Queue::kChainedTimers};

Time round_up(Time time, Duration step) { return (time + step - Duration{1}) / step * step; }

// Puts the timer one level below `nesting`, and returns its delay there.
Duration nest(Task& timer, std::uint8_t nesting, Duration delay) {
  timer.nesting = std::min(nesting, kDeepestUnclamped) + 1;
  return timer.nesting > kDeepestUnclamped ? std::max(delay, kClamp) : delay;
}

Queue queue_for(const Task& timer, Duration delay) {
  if (delay == Duration::zero()) return Queue::kNormal;
  return timer.nesting > kDeepestUnclamped ? Queue::kChainedTimers : Queue::kTimers;
}

}  // namespace

WebLoop::Slot WebLoop::set_timer(Duration delay, bool repeats) {
  Task timer{.source = Phase::kTimers, .kind = StepKind::kTimer};
  timer.cause = announce(StepKind::kTimer, repeats ? "setInterval" : "setTimeout");
  delay = nest(timer, nesting_, std::max(delay, Duration::zero()));
  if (delay > Duration::zero()) {
    const std::size_t pause = choose(Choice::kPauseBeforeArming, std::size(kPauses));
    if (pause > 0) clock().sleep(kPauses[pause]);
  }
  if (repeats) timer.period = delay;
  if (repeats || delay > Duration::zero()) timer.due = clock().now() + delay;
  const Queue queue = queue_for(timer, delay);
  return tasks_.add(std::move(timer), queue);
}

// An interval is queued again before its callback runs. It keeps its beat and skips missed ticks.
void WebLoop::repeat(Slot slot) {
  Task& timer = tasks_[slot];
  const Duration period = nest(timer, timer.nesting, timer.period);
  const Time now = clock().now();
  const bool same_beat = period == timer.period && period > Duration::zero();
  timer.due = now + period - (same_beat ? (now - timer.due) % period : Duration::zero());
  timer.period = period;
  tasks_.requeue(slot, queue_for(timer, period));
}

// When the first task of a waiting queue may run.
Time WebLoop::wake_time(Queue queue) {
  const Slot slot = tasks_.first(queue);
  if (slot == kNone) return kNever;
  if (hidden_since_ == kNever || queue == Queue::kDelayed) return tasks_[slot].due;
  const Time wake = round_up(tasks_[slot].due, kHiddenWakeUps);
  const bool rarely = queue == Queue::kChainedTimers && wake - hidden_since_ >= kLongHidden;
  return rarely ? round_up(wake, kLongHiddenWakeUps) : wake;
}

// Delayed tasks join the runnable ones in the order of their deadlines.
void WebLoop::release_due(Time now) {
  const auto key = [&](Slot slot) { return std::pair{tasks_[slot].due, tasks_.order(slot)}; };
  for (;;) {
    Slot first = kNone;
    for (const Queue queue : kWaitingForTime) {
      if (wake_time(queue) > now) continue;
      const Slot slot = tasks_.first(queue);
      if (first == kNone || key(slot) < key(first)) first = slot;
    }
    if (first == kNone) return;
    const Priority priority = tasks_[first].priority;
    tasks_.requeue(first, priority == Priority::kNormal ? Queue::kFallenDue : queue_of(priority));
  }
}

Time WebLoop::next_timer() {
  Time first = kNever;
  for (const Queue queue : kWaitingForTime) first = std::min(first, wake_time(queue));
  return first;
}

Time WebLoop::next_wake() {
  const bool awaits_idle = frame_ == kNone && tasks_.first(Queue::kIdleCallbacks) != kNone;
  return std::min(next_timer(), awaits_idle ? next_idle_period_ : kNever);
}

}  // namespace bucle::loop
