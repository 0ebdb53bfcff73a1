#include "loop/inbox.h"

namespace bucle::loop {

Inbox::Inbox(Loop& loop, Cause cause, StepKind kind) : loop_{loop}, cause_{cause}, kind_{kind} {}

Inbox::~Inbox() { state_->actions = {}; }

void Inbox::post(Action action, Delivery delivery) { post(std::move(action), delivery, cause_); }

void Inbox::post(Action action, Delivery delivery, Cause cause) {
  state_->actions.push(std::move(action));
  post_ticket(delivery, cause);
}

void Inbox::resume() {
  state_->paused = false;
  for (; state_->unused_tickets > 0; --state_->unused_tickets) post_ticket(Delivery::kPoll, cause_);
}

void Inbox::post_ticket(Delivery delivery, Cause cause) {
  auto redeem = [state = state_] {
    if (state->actions.empty()) return;
    if (state->paused) {
      ++state->unused_tickets;
    } else {
      state->actions.take()();
    }
  };
  loop_.post({std::move(redeem), cause, kind_}, delivery);
}

}  // namespace bucle::loop
