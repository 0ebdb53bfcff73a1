#pragma once

#include <memory>

#include "engine/binding.h"
#include "io/stream.h"

namespace bucle::node {

// An `io::Stream` for JavaScript. Its handle is `socket._handle.resource` for a `net.Socket`, and
// `new Socket({ handle: new StreamHandle(resource) })` makes a socket of one.
//
// To parse natively, set your own reader on `stream()`, and call `restore_reader` to give the
// bytes back. To add a layer, `take_stream`, and put the layer in a new resource or in this one.
// The resource is pinned from when lib/ attaches to it until it has closed.
class SocketResource final : public engine::Resource, private io::Stream::Reader {
 public:
  // Without a stream, it is one that has yet to connect.
  explicit SocketResource(engine::Realm& realm, std::unique_ptr<io::Stream> stream = nullptr);

  // Null before it connects, once it is closing, and after `take_stream`. JavaScript can close
  // it, so ask again after every call into the program.
  io::Stream* stream() const { return closing_ ? nullptr : stream_.get(); }
  // Also makes this the stream's reader.
  void set_stream(std::unique_ptr<io::Stream> stream);
  // Leaves a resource whose operations fail with EBADF, and that can still be closed.
  std::unique_ptr<io::Stream> take_stream();
  void restore_reader();

  // Writes at once what fits. Returns zero if that was all, a negative errno, or `kQueued` with
  // the rest kept, and then lib/ hears `kWritten` later. `sources`, if given, has the value that
  // each piece came from, so that a large buffer need not be copied.
  static constexpr int kQueued = 1;
  int write(io::Stream::Pieces pieces, std::span<const Value> sources = {});

  // For `socket.bytesRead` and `bytesWritten`. Whoever goes straight to the stream adds to them.
  std::uint64_t bytes_read = 0;
  std::uint64_t bytes_written = 0;

  // What lib/ hears, with a number. lib/internal/net/handle.ts has the same list.
  enum Event : std::int32_t { kData, kEnd, kConnected, kWritten, kShutDown, kClosed };
  void attach(engine::Callback listener);
  io::Stream::Done reporter(Event event);
  void close();

 private:
  void on_data(std::string_view bytes) override;
  void on_end(int status) override;

  engine::Realm& realm_;
  std::unique_ptr<io::Stream> stream_;
  engine::Callback listener_;
  bool closing_ = false;
};

}  // namespace bucle::node
