#pragma once

#include <memory>
#include <optional>

#include "io/listener.h"
#include "io/stream.h"

namespace bucle::io {

struct ListenOptions {
  Address address;  // Port 0 asks for any free port.
  int backlog = 511;
  bool ipv6_only = false;
  bool reuse_port = false;
  // For a Unix socket's file.
  bool readable_by_all = false;
  bool writable_by_all = false;
};

// TCP and Unix sockets, real or simulated. It outlives its listeners and streams.
class Network {
 public:
  virtual ~Network() = default;

  virtual OrErrno<std::unique_ptr<Listener>> listen(const ListenOptions& options) = 0;
  // Fails here only if no socket can be made or bound to `local`. Every other outcome goes to
  // `connected`, which holds the loop until then. Write only after it has succeeded.
  virtual OrErrno<std::unique_ptr<Stream>> connect(const Address& peer,
                                                   const std::optional<Address>& local,
                                                   Stream::Done connected) = 0;
};

}  // namespace bucle::io
