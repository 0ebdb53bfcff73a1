// A page's frames, and the idle periods between them.
// https://html.spec.whatwg.org/multipage/webappapis.html#update-the-rendering
#include <algorithm>
#include <limits>
#include <utility>

#include "loop/web_loop.h"

namespace bucle::loop {
namespace {

// How long Chromium's compositor takes to answer a page that has not drawn lately.
constexpr Duration kFrameLatency = milliseconds{1};
// After this long without a frame, the next one goes ahead of waiting tasks.
constexpr Duration kLongestWithoutFrame = milliseconds{100};
constexpr Duration kLongestIdlePeriod = milliseconds{50};
constexpr Duration kShortestIdlePeriod = milliseconds{1};

}  // namespace

void WebLoop::request_frame() {
  frame_wanted_ = true;
  if (frame_ == kNone && !rendering_ && hidden_since_ == kNever) schedule_frame();
}

void WebLoop::schedule_frame() {
  const Time now = clock().now();
  Time due = frame_time_ + frame_interval_;
  const Time starved = frame_time_ + kLongestWithoutFrame;
  // Tasks that are already waiting go first, unless the frame is missed by a whole interval.
  frame_overdue_ = std::max(starved, now + frame_interval_);
  // A page that has been still, or has never drawn, may meet the display's beat anywhere.
  const bool still = due <= now && phase_ != Phase::kPaint;
  const bool first = frame_time_ == Time::zero();
  waking_ = still || first;
  const std::size_t position = waking_ ? choose(Choice::kFramePosition, 3) : 0;
  if (position == 1) {
    due = now;
  } else if (position == 2) {
    due = now + frame_interval_;
    // The page is idle until then, unless it has only just been opened.
    if (!first || now >= starved) {
      idle_deadline_ = due;
      last_in_idle_period_ = std::numeric_limits<TaskQueues::Order>::max();
    }
  } else if (still) {
    due = now + kFrameLatency;
  }
  beat_is_open_ = waking_ && schedule() != nullptr;
  frame_ = tasks_.add({.source = Phase::kResize, .due = due},
                      position == 1 ? Queue::kNormal : Queue::kDelayed);
}

// Between two tasks, a search may bring such a frame forward: behind those that wait (1), or ahead
// of them (2) if the page has not drawn for long.
void WebLoop::place_frame(Time now) {
  const bool may_overtake =
      frame_time_ == Time::zero() || now - frame_time_ >= kLongestWithoutFrame;
  const std::size_t position = choose(Choice::kFramePosition, may_overtake ? 3 : 2);
  if (position == 0) return;
  beat_is_open_ = false;
  if (position == 2) frame_overdue_ = now;
  if (tasks_[frame_].due <= now) return;
  tasks_[frame_].due = now;
  tasks_.requeue(frame_, queue_of(tasks_[frame_].priority));
}

void WebLoop::hurry_frame(Time now) {
  if (beat_is_open_ && frame_ != kNone) place_frame(now);
  answering_input_ = frame_ != kNone && (answering_input_ || phase_ == Phase::kInput);
  if (frame_ == kNone || tasks_[frame_].priority == Priority::kOverdueFrame) return;
  if (answering_input_ || now >= frame_overdue_) {
    tasks_.set_priority(frame_, Priority::kOverdueFrame);
  }
}

// Chromium answers a page that wakes with the beat that it has just missed, so the next one may
// follow at once. Two beats are never less than an interval apart.
Time WebLoop::beat_of_frame() {
  const Time now = clock().now();
  if (!waking_ || choose(Choice::kLateFrame, 2) == 0) {
    return now - (now - tasks_[frame_].due) % frame_interval_;
  }
  const Duration lateness = frame_interval_ - kFrameLatency;
  if (frame_time_ != Time::zero()) return std::max(now - lateness, frame_time_ + frame_interval_);
  // No beat is older than the page.
  if (now < frame_interval_) clock().sleep(frame_interval_ - now);
  return clock().now() - lateness;
}

WebLoop::Step WebLoop::begin_frame() {
  frame_time_ = beat_of_frame();
  tasks_.remove(std::exchange(frame_, kNone));
  frame_wanted_ = answering_input_ = false;
  rendering_ = true;
  enter(Phase::kResize, StepKind::kFrame, kNoCause);
  return {Step::kRendering, phase_};
}

WebLoop::Step WebLoop::continue_frame() {
  if (phase_ == Phase::kAnimations) last_in_frame_ = tasks_.last_order();
  const Slot callback = tasks_.first(Queue::kFrameCallbacks);
  if (phase_ == Phase::kAnimations || phase_ == Phase::kFrameCallbacks) {
    if (callback != kNone && tasks_.order(callback) <= last_in_frame_) return begin(callback);
    phase_ = Phase::kFrameCallbacks;
  }
  if (phase_ != Phase::kPaint) {
    enter(static_cast<Phase>(std::to_underlying(phase_) + 1), StepKind::kFrame, kNoCause);
    return {Step::kRendering, phase_};
  }
  rendering_ = false;
  if (frame_wanted_ || callback != kNone) request_frame();
  // What is left until the next frame is an idle period.
  last_in_idle_period_ = tasks_.last_order();
  idle_deadline_ = frame_ != kNone ? tasks_[frame_].due : Time::zero();
  next_idle_period_ = Time::zero();
  return {Step::kEnd};
}

// The frame holds the loop, and its callbacks do not: in a hidden page they may never run.
WebLoop::Slot WebLoop::request_frame_callback() {
  const Cause cause = announce(StepKind::kFrame, "requestAnimationFrame");
  if (!rendering_) request_frame();
  return tasks_.add({.source = Phase::kFrameCallbacks,
                     .kind = StepKind::kFrame,
                     .referenced = false,
                     .cause = cause},
                    Queue::kFrameCallbacks);
}

void WebLoop::set_hidden(bool hidden) {
  hidden_since_ = hidden ? std::min(hidden_since_, clock().now()) : kNever;
  if (hidden && frame_ != kNone) tasks_.remove(std::exchange(frame_, kNone));
  if (frame_wanted_) request_frame();
}

WebLoop::Slot WebLoop::request_idle_callback() {
  const Cause cause = announce(StepKind::kIdle, "requestIdleCallback");
  return tasks_.add({.source = Phase::kIdle, .kind = StepKind::kIdle, .cause = cause},
                    Queue::kIdleCallbacks);
}

// https://w3c.github.io/requestidlecallback/#start-an-idle-period-algorithm
WebLoop::Slot WebLoop::pick_idle_callback(Time now) {
  const Slot callback = tasks_.first(Queue::kIdleCallbacks);
  if (callback == kNone) return kNone;
  if (now < idle_deadline_ && tasks_.order(callback) <= last_in_idle_period_) return callback;
  if (frame_ != kNone || now < next_idle_period_) return kNone;

  const Duration length = std::min(next_timer() - now, kLongestIdlePeriod);
  // A period that a timer cuts short is not followed by another before that timer.
  next_idle_period_ = length < kLongestIdlePeriod ? now + length : now;
  if (length < kShortestIdlePeriod) return kNone;
  idle_deadline_ = now + length;
  last_in_idle_period_ = tasks_.last_order();
  return callback;
}

}  // namespace bucle::loop
