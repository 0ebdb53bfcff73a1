#pragma once

#include <memory>

#include "io/port.h"
#include "loop/clock.h"
#include "loop/schedule.h"

namespace bucle::io {

// What one thread's loop runs on.
struct Seat {
  std::unique_ptr<loop::Clock> clock;
  std::unique_ptr<Port> port;
  loop::Schedule* schedule = nullptr;

  loop::Seams seams() const { return {*clock, *port, schedule}; }
};

// Where a program runs: for real, in virtual time, or simulated. It outlives its seats.
class World {
 public:
  virtual ~World() = default;
  // Call on the thread that starts the new one. The new thread then attaches the port.
  virtual Seat add_thread() = 0;
};

}  // namespace bucle::io
