#pragma once

#include <optional>

#include "io/chunk.h"
#include "io/stream.h"
#include "loop/inbox.h"

namespace bucle::io {

// The half of a stream that both sides of the port share: it holds what has arrived, delivers it
// in order, holds the loop and tells the observer. A side derives from it, moves the bytes, and
// records what happened. Recording runs no callback, so it is safe inside a poll or a hook.
class Socket : public Stream {
 public:
  enum class Kind : std::uint8_t { kTcp, kPipe, kChannel, kTerminal };

  ~Socket() override;

  void start_reading() final;
  void stop_reading() final;
  OrErrno<std::size_t> try_write(Pieces pieces) final;
  void write(Pieces pieces, Done done) final;
  void shutdown(Done done) final;
  void close(loop::Action closed) final;
  void set_referenced(bool referenced) final;

  Kind kind() const { return kind_; }
  // The resource types of this thread's sockets that are referenced but not reading. They do not
  // hold the loop, yet Node counts them as active.
  static std::vector<std::string_view> resting();

 protected:
  // `label` is a literal that names the socket for tools, such as "net.connect".
  Socket(loop::Loop& loop, Kind kind, std::string_view label);

  // Call before connecting, and `finish_operation` with the outcome.
  void begin_connect(Done connected);
  // The oldest unfinished connect, write or shutdown has ended. One that ends in the call that
  // began it belongs to `kPending`.
  void finish_operation(int status, loop::Delivery delivery = loop::Delivery::kPoll);
  void record_data(Chunk chunk);
  void record_end(int status);

  // Whether to record data and the end. It starts false, and is false while connecting, while
  // too much is undelivered, and once the end is recorded.
  virtual void set_receiving(bool receiving) = 0;
  // `try_write`, when nothing is queued.
  virtual OrErrno<std::size_t> send_now(Pieces pieces) = 0;
  // Each of these two ends in `finish_operation`. `send_end` comes once the writes have ended.
  virtual void send(Pieces pieces) = 0;
  virtual void send_end() = 0;
  // Closes the connection, and records nothing more. The derived destructor does the same if this
  // was never called.
  virtual void release() = 0;

  bool receiving() const { return receiving_; }
  bool referenced() const { return referenced_; }
  loop::Loop& loop() const { return loop_; }
  loop::Cause cause() const { return cause_; }
  void begin_operation(std::string_view label, std::string_view resource_type, Done done);
  // Called when `referenced()` has changed.
  virtual void reference_changed() {}

 private:
  struct Operation {
    Done done;
    loop::Cause cause;
    loop::KeepAlive keep_alive;
    int status;
  };

  void deliver_chunk();
  void deliver_outcome();
  void update();
  void set_resting(bool resting);

  loop::Loop& loop_;
  loop::Cause cause_;
  loop::KeepAlive keep_alive_;
  std::optional<loop::Inbox> arrivals_;
  std::optional<loop::Inbox> outcomes_;
  loop::Fifo<Chunk> chunks_;
  loop::Fifo<Operation> operations_;
  std::uint32_t unfinished_ = 0;
  std::uint32_t undelivered_bytes_ = 0;
  Kind kind_;
  bool referenced_ = true;
  bool reading_ = false;
  bool resting_ = false;
  bool receiving_ = false;
  bool connecting_ = false;
  bool end_waits_for_writes_ = false;
  bool end_recorded_ = false;
  bool end_delivered_ = false;
};

}  // namespace bucle::io
