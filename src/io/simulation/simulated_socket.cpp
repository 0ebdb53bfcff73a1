#include "io/simulation/simulated_socket.h"

#include <algorithm>
#include <cerrno>

namespace bucle::io {
namespace {

// About what Linux buffers between two loopback sockets before a writer must wait.
constexpr std::size_t kCapacity = 2560UZ * 1024;
constexpr std::size_t kLargestRead = 64UZ * 1024;

void offer_next(Agenda& agenda, const std::shared_ptr<Endpoint>& to) {
  const Endpoint::Segment& next = to->in_transit.front();
  to->next_arrival = agenda.offer(to->thread, next.event, next.sent, [&agenda, to] {
    const Endpoint::Segment segment = std::move(to->in_transit.front());
    to->in_transit.pop_front();
    to->unread += segment.bytes;
    to->end_arrived |= segment.kind == EventKind::kEnd;
    to->reset_arrived |= segment.kind == EventKind::kReset;
    if (!to->in_transit.empty()) offer_next(agenda, to);
    if (to->socket != nullptr) to->socket->update_readable();
  });
}

std::uint64_t sockets_made = 0;

}  // namespace

void transmit(Agenda& agenda, const std::shared_ptr<Endpoint>& to, Endpoint::Segment segment) {
  if (to->closed) return;
  to->undelivered_bytes += segment.bytes.size();
  to->in_transit.push_back(std::move(segment));
  if (to->in_transit.size() == 1) offer_next(agenda, to);
}

SimulatedSocket::SimulatedSocket(loop::Loop& loop, Agenda& agenda, ReadableSockets& readable,
                                 std::shared_ptr<Endpoint> own, std::shared_ptr<Endpoint> peer,
                                 std::string_view label)
    : Socket{loop, own->address.family == Address::kUnix ? Kind::kPipe : Kind::kTcp, label},
      agenda_{agenda},
      readable_{readable},
      serial_{++sockets_made},
      own_{std::move(own)},
      peer_{std::move(peer)} {
  own_->socket = this;
}

SimulatedSocket::~SimulatedSocket() { release(); }

void SimulatedSocket::connect(Pacer::Origin origin, int status, Done connected) {
  begin_connect(std::move(connected));
  connecting_ =
      agenda_.offer(own_->thread, agenda_.pacer().name(EventKind::kConnect, origin, false),
                    agenda_.now(), [this, status] {
                      connecting_ = Agenda::kNone;
                      finish_operation(status);
                    });
}

OrErrno<Address> SimulatedSocket::peer_address() const {
  if (connecting_ != Agenda::kNone) return std::unexpected{-ENOTCONN};
  // A socket that listens on IPv6 sees an IPv4 client by a mapped address, but not the reverse.
  constexpr std::string_view kMapped = "::ffff:";
  Address seen = peer_->address;
  if (seen.family == own_->address.family) return seen;
  seen.family = own_->address.family;
  seen.host = seen.family == Address::kIPv6 ? std::string{kMapped} + seen.host
                                            : seen.host.substr(kMapped.size());
  return seen;
}

void SimulatedSocket::update_readable() {
  if (own_->reset_arrived && !queued_writes_.empty()) flush(loop::Delivery::kPoll);
  if (receiving() && (!own_->unread.empty() || own_->end_arrived || own_->reset_arrived)) {
    readable_.emplace(serial_, this);
  } else {
    readable_.erase(serial_);
  }
}

void SimulatedSocket::read() {
  if (own_->unread.empty()) {
    const bool clean = own_->end_arrived || std::exchange(reset_reported_, true);
    return record_end(clean ? 0 : -ECONNRESET);
  }
  const Chunk chunk = Chunk::copy_of(std::string_view{own_->unread}.substr(0, kLargestRead));
  own_->unread.erase(0, chunk.bytes.size());
  own_->undelivered_bytes -= chunk.bytes.size();
  record_data(chunk);
  if (peer_->socket != nullptr) peer_->socket->note_room();
  update_readable();
}

void SimulatedSocket::send_segment(EventKind kind, std::string_view label, std::string bytes) {
  Pacer& pacer = agenda_.pacer();
  const Pacer::Origin origin = queued_writes_.empty() ? pacer.locate(label) : write_origin_;
  if (peer_->closed && kind == EventKind::kData) {
    transmit(agenda_, own_,
             {EventKind::kReset, pacer.name(EventKind::kReset, origin, false), agenda_.now()});
  }
  transmit(agenda_, peer_,
           {kind, pacer.name(kind, origin, false), agenda_.now(), std::move(bytes)});
}

OrErrno<std::size_t> SimulatedSocket::send_now(Pieces pieces) {
  if (own_->reset_arrived && !own_->end_arrived && !std::exchange(reset_reported_, true)) {
    return std::unexpected{-ECONNRESET};
  }
  if (ended_ || own_->reset_arrived || (peer_->closed && kind() == Kind::kPipe)) {
    return std::unexpected{-EPIPE};
  }
  const std::size_t room = kCapacity - peer_->undelivered_bytes;
  std::string bytes;
  for (const std::string_view piece : pieces) bytes += piece.substr(0, room - bytes.size());
  const std::size_t sent = bytes.size();
  if (sent > 0) send_segment(EventKind::kData, "net.write", std::move(bytes));
  return sent;
}

void SimulatedSocket::send(Pieces pieces) {
  write_origin_ = agenda_.pacer().locate("net.write");
  queued_writes_.emplace_back(pieces.begin(), pieces.end());
  if (queued_writes_.size() == 1) flush(loop::Delivery::kPending);
}

void SimulatedSocket::flush(loop::Delivery delivery) {
  while (!queued_writes_.empty()) {
    auto& pieces = queued_writes_.front();
    OrErrno<std::size_t> sent = 0;
    while (!pieces.empty() && (sent = send_now({&pieces.front(), 1}))) {
      pieces.front().remove_prefix(*sent);
      if (!pieces.front().empty()) return;
      pieces.pop_front();
    }
    queued_writes_.pop_front();
    finish_operation(sent.error_or(0), delivery);
  }
}

void SimulatedSocket::note_room() {
  const bool worth_waking = peer_->undelivered_bytes <= kCapacity / 2;
  if (queued_writes_.empty() || !worth_waking || draining_ != Agenda::kNone) return;
  const Pacer::Event event = agenda_.pacer().name(EventKind::kDrain, write_origin_, false);
  draining_ = agenda_.offer(own_->thread, event, agenda_.now(), [this] {
    draining_ = Agenda::kNone;
    flush(loop::Delivery::kPoll);
  });
}

std::size_t SimulatedSocket::unwritten() const {
  std::size_t bytes = 0;
  for (const auto& pieces : queued_writes_) {
    for (const std::string_view piece : pieces) bytes += piece.size();
  }
  return bytes;
}

void SimulatedSocket::send_end() {
  if (!std::exchange(ended_, true)) send_segment(EventKind::kEnd, "net.end");
  finish_operation(own_->reset_arrived ? -ENOTCONN : 0, loop::Delivery::kPending);
}

int SimulatedSocket::reset_on_close() {
  resets_ = true;
  return ended_ ? -EINVAL : 0;
}

void SimulatedSocket::release() {
  if (std::exchange(own_->closed, true)) return;
  // Linux resets a connection that is closed with data unread. What has not been held back on
  // its way would already be here.
  const bool has_unread = !own_->unread.empty() ||
                          (own_->undelivered_bytes > 0 && !agenda_.is_held(own_->next_arrival));
  const bool peer_is_blocked = own_->undelivered_bytes == kCapacity;
  for (const Agenda::Id id : {own_->next_arrival, connecting_, draining_}) agenda_.withdraw(id);
  readable_.erase(serial_);
  queued_writes_.clear();
  own_->socket = nullptr;
  own_->in_transit.clear();
  own_->unread = {};
  own_->undelivered_bytes = 0;
  if (resets_ || has_unread || peer_is_blocked) {
    send_segment(EventKind::kReset, "net.close");
  } else if (!ended_) {
    send_segment(EventKind::kEnd, "net.close");
  }
  if (peer_->socket != nullptr) peer_->socket->note_room();
}

}  // namespace bucle::io
