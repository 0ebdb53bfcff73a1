#include "protocol/tls_stream.h"

#include <cerrno>

namespace bucle::protocol {
namespace {

constexpr std::size_t kRecordSize = 16 * 1024;
// An idle connection keeps no larger buffer.
constexpr std::size_t kKeptOutput = 2 * 1024;

std::size_t size_of(io::Stream::Pieces pieces) {
  std::size_t size = 0;
  for (const std::string_view piece : pieces) size += piece.size();
  return size;
}

}  // namespace

TlsStream::TlsStream(loop::Loop& loop, std::unique_ptr<io::Stream> transport,
                     std::shared_ptr<TlsSession> session, Listener listener)
    : loop_{loop},
      cause_{loop.announce(loop::StepKind::kIo, "tls")},
      transport_{std::move(transport)},
      session_{std::move(session)},
      listener_{std::move(listener)},
      steps_{std::in_place, loop, cause_} {
  transport_->set_reader(this);
  transport_->start_reading();
  post([this] { receive({}); });
}

TlsStream::~TlsStream() { loop_.retract(cause_); }

void TlsStream::answer_hello(HelloAnswer answer) {
  if (closed_) return;
  session_->answer_hello(std::move(answer));
  receive({});
}

void TlsStream::trust_peer() {
  if (closed_) return;
  session_->trust_peer();
  while (session_->is_open() && !held_.empty()) {
    Held held = held_.take();
    if (!held.bytes) {
      shutdown(std::move(held.done));
    } else {
      session_->send(*held.bytes);
      flush_later(std::move(held.done));
    }
  }
  receive({});
}

void TlsStream::receive(std::string_view bytes) {
  session_->receive(bytes, undelivered_);
  carry_on();
}

void TlsStream::on_data(std::string_view bytes) {
  if (!reading_ || !undelivered_.empty() || steps_->size() > 0) return receive(bytes);
  // The usual case goes to the reader in this same step. The thread's buffer is borrowed whole,
  // since the reader may destroy this stream, or be another layer of TLS.
  thread_local std::string spare;
  std::string clear = std::move(spare);
  clear.clear();
  session_->receive(bytes, clear);
  const bool can_deliver = !clear.empty() && session_->notices.empty();
  if (!can_deliver) undelivered_ = clear;
  carry_on();
  if (can_deliver) reader()->on_data(clear);
  spare = std::move(clear);
}

void TlsStream::on_end(int status) {
  if (!end_) end_ = status;
  carry_on();
}

// Acts on whatever the session has produced.
void TlsStream::carry_on() {
  // The last of the handshake, with a client's certificate, is only for a peer that is trusted.
  const bool must_wait = session_->awaits_trust() || next_write_is_encrypted_;
  if (!session_->output.empty() && !must_wait && !flush_now().value_or(true)) {
    flush_later([](int) {});
  }
  if (session_->peer_has_closed() && !end_) end_ = 0;
  if (end_ && session_->is_shaking_hands() && !std::exchange(end_delivered_, true)) {
    session_->notices.push({.kind = TlsNotice::kHungUp, .status = *end_});
  }
  const bool has_end = end_ && !end_delivered_ && session_->is_open();
  const bool can_deliver = reading_ && (!undelivered_.empty() || has_end);
  const auto post_delivery = [&] {
    if (can_deliver && !std::exchange(delivery_posted_, true)) post([this] { deliver(); });
  };
  // The program hears of a session before the data that came with it, and of a failure after.
  while (!session_->notices.empty()) {
    if (session_->notices.front().kind == TlsNotice::kFailed) post_delivery();
    post([this, notice = session_->notices.take()] { listener_(notice); });
  }
  post_delivery();

  const bool wants_bytes = session_->is_open() ? reading_ : session_->is_shaking_hands();
  if (wants_bytes && !end_) {
    transport_->start_reading();
  } else if (session_->is_open() || end_ || session_->holds_input()) {
    transport_->stop_reading();
  }
}

void TlsStream::deliver() {
  delivery_posted_ = false;
  if (!reading_) return;
  const std::string bytes = std::exchange(undelivered_, {});
  if (bytes.empty()) {
    end_delivered_ = true;
    return reader()->on_end(*end_);
  }
  carry_on();
  reader()->on_data(bytes);
}

void TlsStream::start_reading() {
  if (!std::exchange(reading_, true)) carry_on();
}

void TlsStream::stop_reading() {
  if (std::exchange(reading_, false)) carry_on();
}

// Small pieces share a record, since each record costs a tag and a pass of the cipher.
void TlsStream::encrypt(Pieces pieces) {
  const std::size_t size = size_of(pieces);
  session_->output.reserve(session_->output.size() + size + size / 64 + 64);
  thread_local std::string joined;
  joined.clear();
  for (const std::string_view piece : pieces) {
    if (joined.size() + piece.size() > kRecordSize) {
      session_->send(joined);
      joined.clear();
    }
    if (piece.size() >= kRecordSize || pieces.size() == 1) {
      session_->send(piece);
    } else {
      joined += piece;
    }
  }
  session_->send(joined);
}

// Says whether the transport took all of the session's output.
io::OrErrno<bool> TlsStream::flush_now() {
  std::string& output = session_->output;
  const std::string_view bytes = output;
  const io::OrErrno<std::size_t> written = transport_->try_write({&bytes, 1});
  output.erase(0, written.value_or(output.size()));
  if (output.empty() && output.capacity() > kKeptOutput) output.shrink_to_fit();
  return written.transform([&](std::size_t) { return output.empty(); });
}

void TlsStream::flush_later(Done done) {
  auto owned = std::make_unique<std::string>(std::exchange(session_->output, {}));
  const std::string_view bytes = *owned;
  transport_->write({&bytes, 1}, [owned = std::move(owned),
                                  done = std::move(done)](int status) mutable { done(status); });
}

io::OrErrno<std::size_t> TlsStream::try_write(Pieces pieces) {
  if (!session_->is_open() || next_write_is_encrypted_) return 0;
  encrypt(pieces);
  if (session_->has_failed()) return std::unexpected{-EPROTO};
  return flush_now().transform([&](bool is_whole) {
    next_write_is_encrypted_ = !is_whole;
    return is_whole ? size_of(pieces) : 0;
  });
}

void TlsStream::write(Pieces pieces, Done done) {
  if (!session_->is_open()) {
    std::string bytes;
    for (const std::string_view piece : pieces) bytes += piece;
    return held_.push({std::move(bytes), std::move(done)});
  }
  if (!std::exchange(next_write_is_encrypted_, false)) encrypt(pieces);
  flush_later(std::move(done));
}

void TlsStream::shutdown(Done done) {
  if (!session_->is_open()) return held_.push({std::nullopt, std::move(done)});
  session_->send_end();
  carry_on();
  transport_->shutdown(std::move(done));
}

void TlsStream::close(loop::Action closed) {
  closed_ = true;
  steps_.emplace(loop_, cause_);
  while (!held_.empty()) {
    steps_->post([done = held_.take().done] mutable { done(-ECANCELED); }, loop::Delivery::kClose);
  }
  transport_->close(std::move(closed));
}

}  // namespace bucle::protocol
