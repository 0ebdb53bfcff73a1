#include "node/socket_resource.h"

#include <cerrno>
#include <cstring>

#include "io/chunk.h"

namespace bucle::node {
namespace {

using engine::Realm;

// Small reads are slices of one ArrayBuffer, since making one costs more than the rest of a read.
class ReadPool {
 public:
  static constexpr std::size_t kLargestSlice = 4096;

  // Where in which ArrayBuffer the copy lies.
  std::pair<Local<v8::ArrayBuffer>, std::uint32_t> copy(v8::Isolate* isolate,
                                                        std::string_view bytes) {
    if (bytes.size() > kLargestSlice) {
      const Local<v8::ArrayBuffer> own = v8::ArrayBuffer::New(
          isolate, bytes.size(), v8::BackingStoreInitializationMode::kUninitialized);
      std::memcpy(own->Data(), bytes.data(), bytes.size());
      return {own, 0};
    }
    if (kSize - used_ < bytes.size()) refill(isolate);
    std::memcpy(data_ + used_, bytes.data(), bytes.size());
    // Aligned, so that a program can lay any typed array over a chunk.
    const std::size_t offset = std::exchange(used_, (used_ + bytes.size() + 7) & ~7UZ);
    return {buffer_.Get(isolate), offset};
  }

 private:
  static constexpr std::size_t kSize = 4 * kLargestSlice;

  void refill(v8::Isolate* isolate) {
    const Local<v8::ArrayBuffer> buffer = v8::ArrayBuffer::New(isolate, kSize);
    // Transferring it would empty the chunks of other sockets.
    buffer->SetDetachKey(v8::True(isolate));
    buffer_.Reset(isolate, buffer);
    data_ = static_cast<char*>(buffer->Data());
    used_ = 0;
  }

  v8::Global<v8::ArrayBuffer> buffer_;
  char* data_ = nullptr;
  std::size_t used_ = kSize;
};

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
  const auto [buffer, offset] = realm_.state<ReadPool>().copy(realm_.isolate(), bytes);
  listener_(std::to_underlying(kData), bytes.size(), buffer, offset);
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
