#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "loop/loop.h"
#include "loop/message_rounds.h"
#include "loop/timer_lists.h"

namespace bucle::loop {

// Immediates run strictly in order, so the host queues them and the loop only counts them.
// The host writes these numbers directly, which makes `setImmediate` free of native calls.
struct ImmediateCounts {
  std::int32_t queued = 0;      // Since the last check phase began, cancelled ones included.
  std::int32_t referenced = 0;  // Still to run, and holding the loop.
};

// Node's loop: timers once, then in each turn pending, poll, pending, check, close and timers.
// The host pulls one step at a time, and drains its ticks and microtasks between two steps.
class NodeLoop final : public Loop {
 public:
  struct Step {
    enum Kind : std::uint8_t {
      kTimer,      // Run the timer that was in `slot`, which is now free.
      kImmediate,  // Run the oldest immediate.
      kCompleted,  // The loop has run a completion itself.
      kEnd,        // Nothing holds the loop, or it reached its limit. It can be started again.
    };
    Kind kind;
    TimerLists::Slot slot = TimerLists::kNone;
  };

  struct Metrics {
    Time started = kNever;
    std::uint64_t turns = 0;
    std::uint64_t completions = 0;
    std::uint64_t found_waiting = 0;  // Completions that a poll phase had without waiting.
  };

  using Loop::Loop;

  Step next();
  bool alive();
  bool awaits_time() const override { return timers_.referenced() > 0; }
  // The last step threw and the program goes on. Says whether the ticks and microtasks that it
  // left behind must wait until after the next step.
  // `in_tick`: it was a tick after the step that threw, and not its callback.
  bool resume_after_throw(bool in_tick);

  void offer(std::shared_ptr<MessageSource> source) override;
  void abandon() override;

  // The millisecond from which a timer armed now counts.
  std::int64_t timer_start();
  // Both need a pending timer. `in_timer`: a timer's callback asks, and not one of its ticks.
  void restart_timer(TimerLists::Slot slot, bool in_timer);
  void cancel_timer(TimerLists::Slot slot, bool in_timer);
  TimerLists& timers() { return timers_; }

  // `counts` outlives the loop's last step.
  void count_immediates_in(ImmediateCounts& counts) { immediates_ = &counts; }
  const Metrics& metrics() const { return metrics_; }

 private:
  // A turn visits the pending queue twice, so a stage is finer than a phase.
  enum class Stage : std::uint8_t {
    kStopped,
    kFirstTimers,
    kPending,
    kPoll,
    kPendingAfterPoll,
    kCheck,
    kClose,
    kTimers
  };

  void enqueue(Completion completion, Delivery delivery) override;
  bool advance();
  bool begin_turn();
  void begin_first_timers();
  void begin_timers(Stage stage);
  void choose_pause(Choice choice, std::int64_t any_up_to);
  void begin_poll();
  bool wakes_early();
  void end_first_poll();
  void begin_check();
  void begin_batch(Stage stage, Phase phase, Delivery delivery);
  void enter(Stage stage, Phase phase);
  Step take_timer(TimerLists::Slot slot);
  Step run_completion();
  Step deliver_message(MessageSource& source);
  Time next_timer_deadline();
  const TimerLists::Outlook& outlook();
  bool in_timers() const { return stage_ == Stage::kTimers || stage_ == Stage::kFirstTimers; }
  Fifo<Completion>& queue(Delivery delivery) { return queues_[std::to_underlying(delivery)]; }

  Stage stage_ = Stage::kStopped;
  // What the current phase has yet to run. Work that it adds waits for the next turn.
  std::size_t batch_left_ = 0;
  Delivery batch_source_ = Delivery::kPoll;
  std::int64_t timers_began_ = 0;
  bool starting_ = true;  // Until the first poll is over, or the loop ends without one.
  bool has_thrown_ = false;
  bool has_just_thrown_ = false;  // Since the last poll began.

  TimerLists timers_;
  std::optional<TimerLists::Outlook> outlook_;
  std::array<Fifo<Completion>, 3> queues_;
  MessageRounds messages_;
  ImmediateCounts no_immediates_;
  ImmediateCounts* immediates_ = &no_immediates_;
  Metrics metrics_;
};

}  // namespace bucle::loop
