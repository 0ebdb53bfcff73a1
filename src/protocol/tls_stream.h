#pragma once

#include "io/stream.h"
#include "loop/inbox.h"
#include "protocol/tls_session.h"

namespace bucle::protocol {

// TLS as a layer on another stream, real or simulated. Reads and writes wait for `trust_peer`.
class TlsStream final : public io::Stream, private io::Stream::Reader {
 public:
  // Each call is a step of the loop.
  using Listener = std::move_only_function<void(const TlsNotice&)>;

  // `transport` is connected. The handshake begins in a later step.
  TlsStream(loop::Loop& loop, std::unique_ptr<io::Stream> transport,
            std::shared_ptr<TlsSession> session, Listener listener);
  ~TlsStream() override;

  // These two do nothing once it is closed.
  void answer_hello(HelloAnswer answer);
  void trust_peer();
  // Bytes that were read from the transport before this layer took it.
  void unshift(std::string_view bytes) { receive(bytes); }

  void start_reading() override;
  void stop_reading() override;
  // Whatever is not reported as written must come next, in `write`.
  io::OrErrno<std::size_t> try_write(Pieces pieces) override;
  void write(Pieces pieces, Done done) override;
  void shutdown(Done done) override;
  void close(loop::Action closed) override;

  std::size_t unwritten() const override { return transport_->unwritten(); }
  int reset_on_close() override { return transport_->reset_on_close(); }
  void set_referenced(bool referenced) override { transport_->set_referenced(referenced); }
  io::OrErrno<io::Address> local_address() const override { return transport_->local_address(); }
  io::OrErrno<io::Address> peer_address() const override { return transport_->peer_address(); }
  int set_option(Option option, int value) override {
    return transport_->set_option(option, value);
  }

 private:
  // A write, or without bytes the shutdown, that waits for the session to open.
  struct Held {
    std::optional<std::string> bytes;
    Done done;
  };

  void on_data(std::string_view bytes) override;
  void on_end(int status) override;
  void receive(std::string_view bytes);
  void encrypt(Pieces pieces);
  io::OrErrno<bool> flush_now();
  void flush_later(Done done);
  void carry_on();
  void deliver();
  void post(loop::Action step) { steps_->post(std::move(step), loop::Delivery::kPending); }

  loop::Loop& loop_;
  loop::Cause cause_;
  std::unique_ptr<io::Stream> transport_;
  std::shared_ptr<TlsSession> session_;
  Listener listener_;
  std::optional<loop::Inbox> steps_;
  loop::Fifo<Held> held_;
  std::string undelivered_;
  std::optional<int> end_;
  bool end_delivered_ = false;
  bool reading_ = false;
  bool closed_ = false;
  bool delivery_posted_ = false;
  // `try_write` encrypted its pieces, though the transport did not take them all. Having not been
  // reported as written, they come again.
  bool next_write_is_encrypted_ = false;
};

}  // namespace bucle::protocol
