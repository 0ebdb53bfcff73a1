#pragma once

#include <algorithm>

#include "loop/time.h"

namespace bucle::doctor {

// A token bucket for something costly.
class Allowance {
 public:
  // What the allowances of one loop share.
  struct Pace {
    loop::Duration now{};
    // A server may run at full speed for days, so it earns slowly. Other programs get a full
    // reserve for each step.
    bool serving = false;
  };

  explicit Allowance(int reserve) : reserve_{reserve}, left_{reserve} {}

  int refill(const Pace& pace) {
    constexpr loop::Duration kServersInterval = loop::milliseconds{25};
    const loop::Duration waited = pace.now - refilled_at_;
    if (waited >= (pace.serving ? kServersInterval : loop::Duration{1})) {
      const std::int64_t earned = pace.serving ? waited / kServersInterval : reserve_;
      left_ = static_cast<int>(std::min<std::int64_t>(left_ + earned, reserve_));
      refilled_at_ = pace.now;
    }
    return left_;
  }
  bool take(const Pace& pace) { return refill(pace) > 0 && left_-- > 0; }
  void set_left(int left) { left_ = left; }

 private:
  int reserve_;
  int left_;
  loop::Duration refilled_at_{};
};

}  // namespace bucle::doctor
