#include "loop/node_loop.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace bucle::loop {

NodeLoop::Step NodeLoop::next() {
  if (observer() != nullptr) observer()->ended();
  do {
    if (in_timers()) {
      const TimerLists::Slot slot = timers_.first_due(timers_began_);
      if (slot != TimerLists::kNone) return take_timer(slot);
    } else if (batch_left_ > 0) {
      --batch_left_;
      return stage_ == Stage::kCheck ? Step{Step::kImmediate} : run_completion();
    } else if (messages_.under_way()) {
      if (MessageSource* source = messages_.next()) return deliver_message(*source);
    }
  } while (advance());
  enter(Stage::kStopped, Phase::kMain);
  starting_ = false;
  return {Step::kEnd};
}

// Moves to the next phase, in libuv's order: https://docs.libuv.org/en/v1.x/design.html
bool NodeLoop::advance() {
  switch (stage_) {
    case Stage::kStopped:
      if (!alive()) return false;
      begin_first_timers();
      break;
    case Stage::kFirstTimers:
      // Node's loop takes a whole turn here even if those timers were the last thing it had.
      return begin_turn();
    case Stage::kPending:
      begin_poll();
      break;
    case Stage::kPoll:
      if (starting_) end_first_poll();
      begin_batch(Stage::kPendingAfterPoll, Phase::kPending, Delivery::kPending);
      break;
    case Stage::kPendingAfterPoll:
      begin_check();
      break;
    case Stage::kCheck:
      // Handles finish closing in the reverse of the order in which they began.
      std::ranges::reverse(queue(Delivery::kClose));
      begin_batch(Stage::kClose, Phase::kClose, Delivery::kClose);
      break;
    case Stage::kClose:
      begin_timers(Stage::kTimers);
      break;
    case Stage::kTimers:
      return alive() && begin_turn();
  }
  return true;
}

bool NodeLoop::alive() {
  return immediates_->referenced > 0 || timers_.referenced() > 0 || registry().holds_loop() ||
         !queue(Delivery::kPending).empty() || !queue(Delivery::kClose).empty();
}

bool NodeLoop::resume_after_throw(bool in_tick) {
  has_thrown_ = has_just_thrown_ = true;
  // Node enters a phase again after a throw, and runs the first timer that it sees without a drain.
  // The last callback's ticks, though, run after it has left.
  if (in_timers() && (!in_tick || outlook().goes_on)) {
    if (in_tick && outlook().next_in_list == TimerLists::kNone) timers_.leave_list();
    outlook_.reset();
    return timers_.enter_list(timers_began_) != TimerLists::kNone;
  }
  // It finds the new queue of immediates if the old is spent.
  if (stage_ == Stage::kCheck && batch_left_ == 0 && !in_tick) begin_check();
  return true;
}

void NodeLoop::offer(std::shared_ptr<MessageSource> source) {
  count_as_posted();
  messages_.offer(std::move(source));
}

void NodeLoop::abandon() {
  Loop::abandon();
  batch_left_ = 0;
  messages_ = {};
  for (Fifo<Completion>& queue : queues_) {
    while (!queue.empty()) queue.take();
  }
}

void NodeLoop::enqueue(Completion completion, Delivery delivery) {
  queue(delivery).push(std::move(completion));
}

std::int64_t NodeLoop::timer_start() {
  if (schedule() != nullptr && !timers_.empty()) choose_pause(Choice::kPauseBeforeArming, 1);
  return clock().millisecond();
}

void NodeLoop::restart_timer(TimerLists::Slot slot, bool in_timer) {
  // It is too late for the timer that Node has already picked.
  if (in_timers() && !in_timer && outlook().next_in_list == slot) return;
  timers_.restart(slot, timer_start());
}

void NodeLoop::cancel_timer(TimerLists::Slot slot, bool in_timer) {
  if (in_timers() && !in_timer) outlook();
  retract(timers_[slot].cause);
  timers_.remove(slot);
}

// Node looks ahead between a timer and its ticks. Few steps need the answer, so it is worked out
// only when it is asked for or the ticks are about to change it.
const TimerLists::Outlook& NodeLoop::outlook() {
  if (!outlook_) outlook_ = timers_.outlook(timers_began_);
  return *outlook_;
}

bool NodeLoop::begin_turn() {
  if (reached_limit()) return false;
  ++metrics_.turns;
  clock().begin_turn();
  begin_batch(Stage::kPending, Phase::kPending, Delivery::kPending);
  return true;
}

// Node is slow enough to start that a 1 ms timer from the entry script is nearly always due by
// its first phase. Programs come to rely on that, so it is the natural order here too.
void NodeLoop::begin_first_timers() {
  if (metrics_.started == kNever) {
    metrics_.started = clock().now();
    if (!timers_.empty() && timers_.next_expiry() == clock().millisecond() + 1 &&
        choose(Choice::kStartWithinMillisecond, 2) == 0) {
      clock().sleep(milliseconds{1});
    }
  }
  begin_timers(Stage::kFirstTimers);
}

void NodeLoop::begin_timers(Stage stage) {
  enter(stage, Phase::kTimers);
  if (timers_.empty()) return;
  if (schedule() != nullptr) choose_pause(Choice::kPauseBeforeTimers, 0);
  // At the limit nothing starts, since a worker would be ended in the middle of it.
  timers_began_ = reached_limit() ? -1 : clock().millisecond();
}

// A real process may stall for a few milliseconds anywhere. The pauses worth trying are those up to
// `any_up_to`, and each longer one that makes a timer due.
void NodeLoop::choose_pause(Choice choice, std::int64_t any_up_to) {
  constexpr std::int64_t kLongestPause = 3;
  const std::int64_t now = clock().millisecond();
  std::vector<milliseconds> pauses;
  for (std::int64_t pause = 0; pause <= kLongestPause; ++pause) {
    if (pause <= any_up_to || timers_.falls_due_at(now + pause)) pauses.emplace_back(pause);
  }
  if (pauses.size() == 1) return;
  if (const std::size_t option = choose(choice, pauses.size())) clock().sleep(pauses[option]);
}

void NodeLoop::begin_poll() {
  enter(Stage::kPoll, Phase::kPoll);
  // What a throw has left drains after a task of the collector's too.
  if (std::exchange(has_just_thrown_, false) && choose(Choice::kEarlyWake, 2) == 1) post({[] {}});
  const bool has_work = immediates_->referenced > 0 || messages_.has_offers() ||
                        std::ranges::any_of(queues_, [](auto& queue) { return !queue.empty(); });
  if (has_work || !alive() || wakes_early()) {
    poll();
    metrics_.found_waiting += queue(Delivery::kPoll).size();
  } else {
    wait(next_timer_deadline());
  }
  // Workers stop at the same limit, and the program must not take that for their own doing.
  if (reached_limit()) return;
  batch_source_ = Delivery::kPoll;
  batch_left_ = queue(Delivery::kPoll).size();
  if (messages_.has_offers()) messages_.begin();
}

// V8's own tasks end a wait too, which lets unreferenced immediates run. Node's first poll finds
// some left from its start, and the collector may post one at any time.
bool NodeLoop::wakes_early() {
  return metrics_.turns == 1 || (immediates_->queued > 0 && choose(Choice::kEarlyWake, 2) == 1);
}

// The queues drain after each task from the start, which shows only if a throw has left something
// there.
void NodeLoop::end_first_poll() {
  constexpr int kTasksFromStart = 3;
  starting_ = false;
  for (int task = 0; has_thrown_ && task < kTasksFromStart; ++task) {
    post({[] {}}, Delivery::kPending);
  }
}

// The wait is a whole number of milliseconds, as in Node. Waking on the millisecond's edge would
// let a timer fire before its full delay had passed on a finer clock.
Time NodeLoop::next_timer_deadline() {
  if (timers_.empty()) return kNever;
  const Time now = clock().now();
  return now + milliseconds{timers_.next_expiry() - whole_ms(now)};
}

void NodeLoop::begin_check() {
  enter(Stage::kCheck, Phase::kCheck);
  batch_left_ = static_cast<std::size_t>(std::exchange(immediates_->queued, 0));
}

void NodeLoop::begin_batch(Stage stage, Phase phase, Delivery delivery) {
  enter(stage, phase);
  batch_source_ = delivery;
  batch_left_ = queue(delivery).size();
}

void NodeLoop::enter(Stage stage, Phase phase) {
  stage_ = stage;
  if (observer() != nullptr) observer()->entered(phase);
}

NodeLoop::Step NodeLoop::take_timer(TimerLists::Slot slot) {
  if (observer() != nullptr) observer()->began(StepKind::kTimer, timers_[slot].cause);
  timers_.take(slot);
  outlook_.reset();
  return {Step::kTimer, slot};
}

NodeLoop::Step NodeLoop::run_completion() {
  Completion completion = queue(batch_source_).take();
  ++metrics_.completions;
  if (observer() != nullptr) observer()->began(completion.kind, completion.cause);
  completion.run();
  return {Step::kCompleted};
}

NodeLoop::Step NodeLoop::deliver_message(MessageSource& source) {
  ++metrics_.completions;
  // One poll takes a thousand messages, so a port that feeds itself must move a virtual clock too.
  clock().begin_turn();
  if (observer() != nullptr) observer()->began(StepKind::kMessage, source.cause(0));
  source.deliver();
  return {Step::kCompleted};
}

}  // namespace bucle::loop
