#pragma once

#include <memory>

#include "loop/loop.h"

namespace bucle::loop {

// The completions of one handle, in order. They are held while it is paused and dropped when it
// is destroyed, so an action may safely refer to the inbox's owner.
class Inbox {
 public:
  Inbox(Loop& loop, Cause cause, StepKind kind = StepKind::kIo);
  ~Inbox();
  Inbox(const Inbox&) = delete;
  Inbox& operator=(const Inbox&) = delete;

  void post(Action action, Delivery delivery = Delivery::kPoll);
  // For an action that has a cause of its own, rather than the handle's.
  void post(Action action, Delivery delivery, Cause cause);
  void pause() { state_->paused = true; }
  void resume();
  // How many actions have yet to run, for callers that bound their read-ahead.
  std::size_t size() const { return state_->actions.size(); }

 private:
  // The loop queues only tickets, each good for the oldest action, so pausing cannot reorder.
  struct State {
    Fifo<Action> actions;
    std::size_t unused_tickets = 0;
    bool paused = false;
  };
  void post_ticket(Delivery delivery, Cause cause);

  Loop& loop_;
  Cause cause_;
  StepKind kind_;
  std::shared_ptr<State> state_ = std::make_shared<State>();
};

}  // namespace bucle::loop
