#pragma once

#include <expected>
#include <span>
#include <string_view>

#include "io/address.h"
#include "loop/completion.h"

namespace bucle::io {

// A failure is a negative errno, as libuv numbers them.
template <typename T>
using OrErrno = std::expected<T, int>;

// A two-way stream of bytes: a socket, a pipe, a terminal, or a layer such as TLS on another one.
//
// No method calls back before it returns. Each callback is a step of the loop, so it may enter
// the program once, as the last thing that it does, and may destroy the stream. Destroying a stream
// closes it and drops every callback that has yet to run.
class Stream {
 public:
  class Reader {
   public:
    // `bytes` is not empty. It lasts until the call returns, even if the stream does not.
    virtual void on_data(std::string_view bytes) = 0;
    // Zero at the peer's end of data, or a failure. Reading has stopped.
    virtual void on_end(int status) = 0;

   protected:
    ~Reader() = default;
  };

  using Pieces = std::span<const std::string_view>;
  // Called with zero or a failure.
  using Done = std::move_only_function<void(int status)>;

  enum class Option : std::uint8_t {
    kNoDelay,            // 0 or 1, as is the next.
    kKeepAlive,          // Probes an idle peer.
    kKeepAliveIdle,      // Seconds before the first probe.
    kKeepAliveInterval,  // Seconds between probes.
    kKeepAliveCount,     // Unanswered probes that end the connection.
    kRawMode,            // 0 or 1: a terminal passes on each key as it is.
    kTypeOfService,      // The byte of that name in the IP header.
  };

  Stream() = default;
  virtual ~Stream() = default;
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  // Whatever has not been delivered yet goes to the new reader. Set one before reading.
  void set_reader(Reader* reader) { reader_ = reader; }
  Reader* reader() const { return reader_; }
  // A new stream is not reading. While it is not, the reader hears nothing and loses nothing.
  // Both may be repeated, and may come before the connection is made.
  virtual void start_reading() = 0;
  virtual void stop_reading() = 0;

  // Writes what fits right now, and returns how many bytes that was: none behind a queued write.
  virtual OrErrno<std::size_t> try_write(Pieces pieces) = 0;
  // Queues all of `pieces`. Their bytes must last until `done` is called or destroyed, so it may
  // own them. Holds the loop even if the stream is unreferenced.
  virtual void write(Pieces pieces, Done done) = 0;
  // The bytes of queued writes that have yet to leave.
  virtual std::size_t unwritten() const = 0;
  // Ends the writing half, after the queued writes.
  virtual void shutdown(Done done) = 0;

  // Closes at once. In the close phase, unfinished operations fail with ECANCELED and then `closed`
  // runs. From this call on, the reader hears nothing and only the destructor may be called.
  virtual void close(loop::Action closed) = 0;
  // Makes the coming `close` abort the connection, so that the peer sees ECONNRESET.
  virtual int reset_on_close() = 0;

  // A referenced stream, as a new one is, holds the loop while it is reading.
  virtual void set_referenced(bool referenced) = 0;
  virtual OrErrno<Address> local_address() const = 0;
  virtual OrErrno<Address> peer_address() const = 0;
  virtual int set_option(Option option, int value) = 0;
  // The system's descriptor, to share with a child process, or -1 if there is none.
  virtual int descriptor() const { return -1; }

 private:
  Reader* reader_ = nullptr;
};

}  // namespace bucle::io
