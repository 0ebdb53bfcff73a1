#include "node/socket_resource.h"

#include <cerrno>
#include <cstring>

#include "io/chunk.h"

namespace bucle::node {
namespace {

using engine::Realm;

// Each chunk has memory of its own, as in Node: programs lay views over `chunk.buffer` and transfer
// it, and a shared one would show them the data of other connections. V8 keeps an array up to this
// size inside its heap, which is far cheaper, so lib/ copies such a read from one reused buffer.
constexpr std::size_t kInHeap = 64;

struct SmallReads {
  explicit SmallReads(Realm& realm)
      : buffer{realm.isolate(), v8::ArrayBuffer::New(realm.isolate(), kInHeap)} {}
  v8::Global<v8::ArrayBuffer> buffer;
};

Local<v8::ArrayBuffer> buffer_for_read(Realm& realm, std::size_t size) {
  if (size <= kInHeap) return realm.state<SmallReads>().buffer.Get(realm.isolate());
  return v8::ArrayBuffer::New(realm.isolate(), size,
                              v8::BackingStoreInitializationMode::kUninitialized);
}

// Keeps `bytes` for a queued write. A large buffer is shared, unless it could shrink.
io::Chunk hold(std::string_view bytes, Value source) {
  constexpr std::size_t kWorthSharing = 4096;
  if (bytes.size() >= kWorthSharing && !source.IsEmpty() && source->IsArrayBufferView()) {
    std::shared_ptr store = source.As<v8::ArrayBufferView>()->Buffer()->GetBackingStore();
    if (!store->IsResizableByUserJavaScript()) return {std::move(store), bytes};
  }
  return io::Chunk::copy_of(bytes);
}

}  // namespace

SocketResource::SocketResource(Realm& realm, std::unique_ptr<io::Stream> stream) : realm_{realm} {
  set_stream(std::move(stream));
}

void SocketResource::set_stream(std::unique_ptr<io::Stream> stream) {
  if (closing_) return;
  stream_ = std::move(stream);
  restore_reader();
}

std::unique_ptr<io::Stream> SocketResource::take_stream() {
  return closing_ ? nullptr : std::move(stream_);
}

void SocketResource::restore_reader() {
  if (io::Stream* open = stream()) open->set_reader(this);
}

void SocketResource::attach(engine::Callback listener) {
  if (closing_) return;
  if (!listener_) pin();
  listener_ = std::move(listener);
}

io::Stream::Done SocketResource::reporter(Event event) {
  return [this, event](int status) { listener_(std::to_underlying(event), status); };
}

void SocketResource::on_data(std::string_view bytes) {
  bytes_read += bytes.size();
  const v8::HandleScope scope{realm_.isolate()};
  const Local<v8::ArrayBuffer> buffer = buffer_for_read(realm_, bytes.size());
  std::memcpy(buffer->Data(), bytes.data(), bytes.size());
  listener_(std::to_underlying(kData), bytes.size(), buffer);
}

void SocketResource::on_end(int status) { listener_(std::to_underlying(kEnd), status); }

int SocketResource::write(io::Stream::Pieces pieces, std::span<const Value> sources) {
  if (stream() == nullptr) return -EBADF;
  const io::OrErrno<std::size_t> written = stream_->try_write(pieces);
  if (!written) return written.error();

  std::vector<io::Chunk> held;
  std::vector<std::string_view> rest;
  std::size_t skip = *written;
  for (std::size_t index = 0; index < pieces.size(); ++index) {
    const std::string_view piece = pieces[index];
    bytes_written += piece.size();
    if (skip < piece.size()) {
      held.push_back(hold(piece.substr(skip), sources.empty() ? Value{} : sources[index]));
      rest.push_back(held.back().bytes);
    }
    skip -= std::min(skip, piece.size());
  }
  if (rest.empty()) return 0;
  stream_->write(rest, [held = std::move(held), report = reporter(kWritten)](int status) mutable {
    report(status);
  });
  return kQueued;
}

void SocketResource::close() {
  if (!listener_ || std::exchange(closing_, true)) return;
  loop::Action finish = [this] {
    stream_.reset();
    const engine::Callback listener = std::move(listener_);
    unpin();
    listener(std::to_underlying(kClosed), 0);
  };
  if (stream_) return stream_->close(std::move(finish));
  realm_.loop().post({std::move(finish)}, loop::Delivery::kClose);
}

}  // namespace bucle::node
