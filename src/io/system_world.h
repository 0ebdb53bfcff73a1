#pragma once

#include "io/world.h"
#include "loop/real_clock.h"

namespace bucle::io {

enum class ClockKind { kReal, kVirtual };

// Real I/O, on either clock.
class SystemWorld final : public World {
 public:
  explicit SystemWorld(ClockKind kind) : kind_{kind} {}
  Seat add_thread() override;

 private:
  ClockKind kind_;
  loop::RealClock real_clock_;
};

}  // namespace bucle::io
