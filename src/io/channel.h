#pragma once

#include "io/system_socket.h"

namespace bucle::io {

// The Unix socket between a parent and its forked child, which also carries descriptors.
class Channel final : public SystemSocket {
 public:
  explicit Channel(SystemNetwork& network) : SystemSocket{network, Kind::kChannel, "channel"} {}

  // Sends a copy of `descriptor` with the next write.
  int attach(int descriptor);
  // The oldest descriptor that has arrived, which is now the caller's, or a negative errno.
  int take_attachment();

 private:
  OrErrno<std::size_t> send_now(Pieces pieces) override;
  void send(Pieces pieces) override { send_with(pieces, std::move(attachment_)); }

  PollerHandle<uv_stream_t> attachment_;
};

}  // namespace bucle::io
