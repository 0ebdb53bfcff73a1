#include "loop/virtual_clock.h"

#include <algorithm>

namespace bucle::loop {

void VirtualClock::wait(Port& port, Time deadline) {
  if (port.poll(Duration::zero()) || deadline <= now_) return;
  if (deadline != kNever && !port.in_flight()) {
    now_ = deadline;
    return;
  }
  // Something real is under way, so waiting passes at the real rate.
  const auto began = std::chrono::steady_clock::now();
  port.poll(deadline == kNever ? kNever : deadline - now_);
  now_ = std::min(deadline, now_ + (std::chrono::steady_clock::now() - began));
}

}  // namespace bucle::loop
