#include "loop/inbox.h"

namespace bucle::loop {

Inbox::Inbox(Loop& loop, Cause cause, StepKind kind) : loop_{loop}, cause_{cause}, kind_{kind} {}

Inbox::~Inbox() { state_->actions = {}; }

void Inbox::post(Action action, Delivery delivery) {
  state_->actions.push(std::move(action));
  post_ticket(delivery);
}

void Inbox::resume() {
  state_->paused = false;
  for (; state_->unused_tickets > 0; --state_->unused_tickets) post_ticket(Delivery::kPoll);
}

void Inbox::post_ticket(Delivery delivery) {
  auto redeem = [state = state_] {
    if (state->actions.empty()) return;
    if (state->paused) {
      ++state->unused_tickets;
    } else {
      state->actions.take()();
    }
  };
  loop_.post({std::move(redeem), cause_, kind_}, delivery);
}

}  // namespace bucle::loop
