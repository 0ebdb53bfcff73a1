#include "io/system_world.h"

#include "io/system_port.h"
#include "loop/virtual_clock.h"

namespace bucle::io {

Seat SystemWorld::add_thread() {
  auto port = std::make_unique<SystemPort>(kind_ == ClockKind::kVirtual);
  if (kind_ == ClockKind::kReal) {
    return {std::make_unique<loop::RealClock>(real_clock_), std::move(port)};
  }
  // A whole millisecond, so that `Date.now()` and the timers tick together.
  const auto origin = std::chrono::floor<loop::milliseconds>(real_clock_.origin());
  return {std::make_unique<loop::VirtualClock>(origin), std::move(port)};
}

}  // namespace bucle::io
