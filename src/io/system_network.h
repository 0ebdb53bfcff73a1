#pragma once

#include "io/chunk.h"
#include "io/network.h"

namespace bucle::io {

class SystemPort;

// The network's real side.
class SystemNetwork final : public Network {
 public:
  // Under a virtual clock, sockets also account for their `Traffic`.
  SystemNetwork(SystemPort& port, bool counts_traffic)
      : port_{port}, counts_traffic_{counts_traffic} {}

  OrErrno<std::unique_ptr<Listener>> listen(const ListenOptions& options) override;
  OrErrno<std::unique_ptr<Stream>> connect(const Address& peer, const std::optional<Address>& local,
                                           Stream::Done connected) override;

  // These take over a descriptor that the process already has: a bound socket, or a connected
  // socket, pipe or terminal.
  OrErrno<std::unique_ptr<Listener>> adopt_listener(int descriptor, int backlog);
  OrErrno<std::unique_ptr<Stream>> adopt_stream(int descriptor);

  SystemPort& port() const { return port_; }
  bool counts_traffic() const { return counts_traffic_; }

  // Every socket reads into one slab, so an idle one has no buffer of its own.
  std::span<char> read_space();
  // The first `size` bytes of the last `read_space`.
  Chunk take_read(std::size_t size);

 private:
  SystemPort& port_;
  bool counts_traffic_;
  std::shared_ptr<char[]> slab_;
  std::size_t slab_used_ = 0;
};

}  // namespace bucle::io
