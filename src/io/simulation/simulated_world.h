#pragma once

#include "io/simulation/agenda.h"
#include "io/simulation/simulated_network.h"
#include "io/simulation/simulated_pool.h"
#include "io/virtual/virtual_world.h"

namespace bucle::io {

// Virtual time with the pool and the program's own sockets simulated, so that a run is a function
// of the program, the seed and the pacer. Files and child processes stay real.
class SimulatedWorld final : public VirtualWorld {
 public:
  SimulatedWorld(Pacer& pacer, std::uint32_t seed, loop::Duration latency);
  Seat add_thread() override;
  SimulatedPool& pool() { return pool_; }

 private:
  class ThreadPort;

  bool grants_turn(VirtualPort& port) override;
  loop::Time limit_wait(loop::Time deadline) override;

  Agenda agenda_;
  SimulatedPool pool_{agenda_};
  Switchboard switchboard_;
  std::uint64_t events_at_last_wait_ = 0;
};

}  // namespace bucle::io
