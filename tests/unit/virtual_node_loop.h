#pragma once

#include <map>
#include <string>

#include "loop/node_loop.h"
#include "loop/virtual_clock.h"

namespace bucle::loop {

// A port whose operations finish at the next poll.
class InstantPort final : public Port {
 public:
  bool poll(Duration) override {
    for (Action& action : finished) loop->post({std::move(action)});
    return !std::exchange(finished, {}).empty();
  }
  bool in_flight() const override { return false; }

  Loop* loop = nullptr;
  std::vector<Action> finished;
};

// The Node loop on a virtual clock, with C++ callbacks where a host would have JavaScript.
class VirtualNodeLoop {
 public:
  explicit VirtualNodeLoop(Schedule* schedule = nullptr, Observer* observer = nullptr)
      : loop{{clock, port, schedule, observer}} {
    port.loop = &loop;
    loop.count_immediates_in(counts_);
  }

  TimerLists::Slot set_timeout(int ms, Action action, bool referenced = true) {
    const auto slot = loop.timers().add(loop.timer_start(), ms, referenced,
                                        loop.announce(StepKind::kTimer, "setTimeout"));
    timers_[slot] = std::move(action);
    return slot;
  }

  void set_immediate(Action action) {
    immediates_.push(std::move(action));
    ++counts_.queued;
    ++counts_.referenced;
  }

  void start_io(Action action) {
    port.finished.emplace_back([held = KeepAlive{loop.registry(), "Test", kNoCause},
                                action = std::move(action)]() mutable {
      held.release();
      action();
    });
  }

  Action note(std::string text) {
    return [this, text = std::move(text)] { notes += (notes.empty() ? "" : ", ") + text; };
  }

  void run() {
    for (auto step = loop.next(); step.kind != NodeLoop::Step::kEnd; step = loop.next()) {
      if (step.kind == NodeLoop::Step::kTimer) timers_.extract(step.slot).mapped()();
      if (step.kind == NodeLoop::Step::kImmediate) {
        --counts_.referenced;
        immediates_.take()();
      }
    }
  }

  std::int64_t elapsed_ms() { return whole_ms(clock.now()); }

  VirtualClock clock;
  InstantPort port;
  NodeLoop loop;
  std::string notes;

 private:
  ImmediateCounts counts_;
  std::map<TimerLists::Slot, Action> timers_;
  Fifo<Action> immediates_;
};

}  // namespace bucle::loop
