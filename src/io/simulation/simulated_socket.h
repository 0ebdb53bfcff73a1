#pragma once

#include <deque>
#include <string>

#include "io/simulation/agenda.h"
#include "io/socket.h"

namespace bucle::io {

class SimulatedSocket;

// One end of a connection in memory: what the kernel would keep for it. It exists from the
// connect on, so it takes data before it is accepted and answers with a reset once it is closed.
struct Endpoint {
  // What the peer has sent that has yet to arrive. Each arrives as an event of its own, in order.
  struct Segment {
    EventKind kind;
    Pacer::Event event;
    loop::Time sent;
    std::string bytes;
  };

  Address address;
  const void* thread = nullptr;
  SimulatedSocket* socket = nullptr;
  bool closed = false;

  std::deque<Segment> in_transit;
  Agenda::Id next_arrival = Agenda::kNone;
  std::string unread;
  std::size_t undelivered_bytes = 0;  // In transit or unread.
  bool end_arrived = false;
  bool reset_arrived = false;
};

// Sends `segment` on its way to `to`.
void transmit(Agenda& agenda, const std::shared_ptr<Endpoint>& to, Endpoint::Segment segment);

// The sockets of one thread that have something to read, in the order in which they were made.
using ReadableSockets = std::map<std::uint64_t, SimulatedSocket*>;

// Behaves as a Linux loopback socket does, but each write arrives when the pacer lets it. Writes
// that arrive together are read as one chunk.
class SimulatedSocket final : public Socket {
 public:
  SimulatedSocket(loop::Loop& loop, Agenda& agenda, ReadableSockets& readable,
                  std::shared_ptr<Endpoint> own, std::shared_ptr<Endpoint> peer,
                  std::string_view label);
  ~SimulatedSocket() override;

  // The connect ends with `status` as an event.
  void connect(Pacer::Origin origin, int status, Done connected);
  // Records one chunk or the end, as one poll would.
  void read();
  // Something has arrived.
  void update_readable();

  std::size_t unwritten() const override;
  int reset_on_close() override;
  OrErrno<Address> local_address() const override { return own_->address; }
  OrErrno<Address> peer_address() const override;
  int set_option(Option, int) override { return 0; }

 private:
  void set_receiving(bool) override { update_readable(); }
  OrErrno<std::size_t> send_now(Pieces pieces) override;
  void send(Pieces pieces) override;
  void send_end() override;
  void release() override;

  void send_segment(EventKind kind, std::string_view label, std::string bytes = {});
  void flush(loop::Delivery delivery);
  void note_room();

  Agenda& agenda_;
  ReadableSockets& readable_;
  std::uint64_t serial_;
  std::shared_ptr<Endpoint> own_;
  std::shared_ptr<Endpoint> peer_;
  std::deque<std::deque<std::string_view>> queued_writes_;
  Pacer::Origin write_origin_ = 0;
  Agenda::Id connecting_ = Agenda::kNone;
  Agenda::Id draining_ = Agenda::kNone;
  bool ended_ = false;
  bool resets_ = false;
  bool reset_reported_ = false;
};

}  // namespace bucle::io
