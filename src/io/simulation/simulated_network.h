#pragma once

#include <set>
#include <vector>

#include "io/network.h"
#include "io/port.h"
#include "io/simulation/simulated_socket.h"

namespace bucle::io {

class SimulatedListener;

// Who listens where, for all of a program's threads.
struct Switchboard {
  std::vector<SimulatedListener*> listeners;
  // Every port that the program has listened on. A connection to one is its own affair.
  std::set<std::uint16_t> own_ports;
  std::uint32_t ports_given = 0;
};

// One thread's sockets. Those between parts of the program are in memory and open nothing real.
class SimulatedNetwork final : public Network {
 public:
  // `port` is told of a connection that leads outside, and then makes it for real.
  SimulatedNetwork(Port& port, Agenda& agenda, Switchboard& switchboard)
      : port_{port}, agenda_{agenda}, switchboard_{switchboard} {}

  OrErrno<std::unique_ptr<Listener>> listen(const ListenOptions& options) override;
  OrErrno<std::unique_ptr<Stream>> connect(const Address& peer, const std::optional<Address>& local,
                                           Stream::Done connected) override;

  bool has_readable() const { return !readable_.empty(); }
  // One read on each socket that has something, as in one poll.
  void read();

 private:
  std::uint16_t free_port();
  bool leads_outside(const Address& peer) const;

  Port& port_;
  Agenda& agenda_;
  Switchboard& switchboard_;
  ReadableSockets readable_;
};

}  // namespace bucle::io
