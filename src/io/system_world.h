#pragma once

#include "io/system_port.h"
#include "io/world.h"
#include "loop/real_clock.h"

namespace bucle::io {

// Real time and real I/O.
class SystemWorld final : public World {
 public:
  Seat add_thread() override {
    return {std::make_unique<loop::RealClock>(clock_), std::make_unique<SystemPort>()};
  }

 private:
  loop::RealClock clock_;
};

}  // namespace bucle::io
