#pragma once

#include <string_view>

#include "loop/loop.h"
#include "loop/task_queues.h"

namespace bucle::loop {

// The loop of a page or a web worker, in Chromium's order: the most urgent task first, and the
// oldest among equals. A frame is one task that takes several steps, and idle callbacks fill the
// gaps. The host pulls one step at a time, and runs a microtask checkpoint between two steps.
// https://html.spec.whatwg.org/multipage/webappapis.html#event-loop-processing-model
class WebLoop final : public Loop {
 public:
  using Slot = TaskQueues::Slot;
  static constexpr Slot kNone = TaskQueues::kNone;

  struct Step {
    enum Kind : std::uint8_t {
      kCallback,    // Run the callback in `slot`, which is now free unless it is an interval's.
      kCompletion,  // Call `run_completion`.
      kRendering,   // Do the rendering step that `phase` names.
      kEnd,         // Nothing holds the loop, or it reached its limit. It can be started again.
    };
    Kind kind;
    Phase phase = Phase::kMain;
    Slot slot = kNone;
  };

  using Loop::Loop;

  Step next();
  void run_completion() {
    if (completion_) std::exchange(completion_, nullptr)();
  }
  bool awaits_time() const override { return tasks_.referenced() > 0; }
  bool alive() { return awaits_time() || registry().holds_loop(); }
  // After `kEnd`: waits for another thread, or for a task that does not hold the loop.
  void sleep() { wait(next_wake()); }
  void abandon() override;
  void offer(std::shared_ptr<MessageSource> source) override;

  // `label` names the API for the observer, and outlives the loop.
  Slot queue_task(Phase source, std::string_view label, Priority priority = Priority::kNormal,
                  Duration delay = {});
  Slot queue_input(std::string_view label, Duration delay);
  Slot set_timer(Duration delay, bool repeats);
  Slot request_frame_callback();
  Slot request_idle_callback();
  // These ignore a slot that is free.
  void cancel(Slot slot);
  void set_priority(Slot slot, Priority priority);
  void set_referenced(Slot slot, bool referenced);

  // Something has changed that the next frame must show or report.
  void request_frame();
  void set_frame_interval(Duration interval) { frame_interval_ = interval; }
  // When the display began the latest frame.
  Time frame_time() const { return frame_time_; }
  // The end of the current idle period.
  Time idle_deadline() const { return idle_deadline_; }
  void set_hidden(bool hidden);

 private:
  void enqueue(Completion completion, Delivery delivery) override;
  void queue_message(const std::shared_ptr<MessageSource>& source);
  void finish_step();
  Slot pick(Time now);
  Slot pick_normal();
  bool outlast_timer(Choice choice, Time ended);
  Step begin(Slot slot);
  void enter(Phase phase, StepKind kind, Cause cause);

  // In web_timers.cpp.
  void release_due(Time now);
  void repeat(Slot slot);
  Time wake_time(Queue queue);
  Time next_timer();
  Time next_wake();

  // In web_frames.cpp.
  void schedule_frame();
  void place_frame(Time now);
  void hurry_frame(Time now);
  Time beat_of_frame();
  Step begin_frame();
  Step continue_frame();
  Slot pick_idle_callback(Time now);

  TaskQueues tasks_;
  Action completion_;
  std::shared_ptr<MessageSource> delivering_;
  bool in_step_ = true;
  Phase phase_ = Phase::kMain;
  std::uint8_t nesting_ = 0;    // Of the running timer.
  std::uint8_t overtaken_ = 0;  // How many due timers in a row ran while a posted task waited.
  Time hidden_since_ = kNever;

  Duration frame_interval_ = Duration{std::chrono::seconds{1}} / 60;
  Time frame_time_{};
  Time frame_overdue_ = kNever;
  Slot frame_ = kNone;
  bool frame_wanted_ = false;
  bool waking_ = false;        // Whether the next frame ends a time without any.
  bool beat_is_open_ = false;  // Whether a search may still move the next frame.
  bool rendering_ = false;
  bool answering_input_ = false;
  // Callbacks queued after these wait for the next frame, and the next idle period.
  TaskQueues::Order last_in_frame_ = 0;
  TaskQueues::Order last_in_idle_period_ = 0;
  Time idle_deadline_{};
  Time next_idle_period_{};
};

}  // namespace bucle::loop
