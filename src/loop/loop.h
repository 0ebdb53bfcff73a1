#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <string_view>

#include "loop/clock.h"
#include "loop/completion.h"
#include "loop/keep_alive.h"
#include "loop/message_source.h"
#include "loop/observer.h"
#include "loop/port.h"
#include "loop/schedule.h"

namespace bucle::loop {

// All four outlive the loop.
struct Seams {
  Clock& clock;
  Port& port;
  Schedule* schedule = nullptr;
  Observer* observer = nullptr;
};

// What the Node loop and the browser loop share, and all that I/O needs to know of either.
// A loop belongs to one thread.
class Loop {
 public:
  explicit Loop(Seams seams) : seams_{seams} {}
  virtual ~Loop() = default;
  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;

  Clock& clock() const { return seams_.clock; }
  Observer* observer() const { return seams_.observer; }
  Schedule* schedule() const { return seams_.schedule; }
  Registry& registry() { return registry_; }
  // For a tool whose observer needs the engine, which is made after the loop.
  void set_observer(Observer* observer) { seams_.observer = observer; }

  // Tells the observer that the running code has asked for a later step.
  Cause announce(StepKind kind, std::string_view label) {
    return seams_.observer != nullptr ? seams_.observer->scheduled(kind, label) : kNoCause;
  }
  void retract(Cause cause) {
    if (cause != kNoCause && seams_.observer != nullptr) seams_.observer->cancelled(cause);
  }

  void post(Completion completion, Delivery delivery = Delivery::kPoll) {
    ++posted_;
    enqueue(std::move(completion), delivery);
  }
  // `source` may have messages. Unless a loop knows better, each is posted as a completion.
  virtual void offer(std::shared_ptr<MessageSource> source);
  std::uint64_t posted() const { return posted_; }
  // Drops every completion and alarm, which may own parts of an engine that is about to go.
  virtual void abandon() { alarms_.clear(); }

  // An alarm is a native timer: it posts its completion at `when` and never holds the loop.
  void set_alarm(Time when, Completion completion) { alarms_.emplace(when, std::move(completion)); }

  // The loop ends at `limit` even if work is left.
  void stop_at(Time limit) { limit_ = limit; }
  bool reached_limit() const { return limit_ != kNever && clock().now() >= limit_; }

  // Whether the program lives on for a timer's sake, and not only for I/O.
  virtual bool awaits_time() const { return true; }

  // The time spent waiting for something to do.
  Duration idle_time() const { return idle_time_at(Time::zero()); }
  // The same for another thread, which may find the loop in the middle of a wait.
  Duration idle_time_at(Time now) const;

 protected:
  virtual void enqueue(Completion completion, Delivery delivery) = 0;
  // Counts work that is queued without `post`, so that a poll still reports it.
  void count_as_posted() { ++posted_; }
  std::size_t choose(Choice choice, std::size_t options) {
    return seams_.schedule != nullptr ? seams_.schedule->choose(choice, options) : 0;
  }
  // Posts what the port and the alarms have ready, without waiting.
  void poll();
  // The same, but waits for the first of them until `deadline`.
  void wait(Time deadline);

 private:
  void post_due_alarms();

  Seams seams_;
  Registry registry_;
  std::multimap<Time, Completion> alarms_;
  std::uint64_t posted_ = 0;
  Time limit_ = kNever;
  // The idle nanoseconds so far. During a wait, the complement of the busy ones instead.
  std::atomic<std::int64_t> idle_ = 0;
};

}  // namespace bucle::loop
