// Sockets, pipes and terminals, for lib/internal/net/handle.ts.
#include <cerrno>

#include "io/network.h"
#include "io/system_port.h"
#include "node/address_conversion.h"
#include "node/socket_resource.h"

namespace bucle::node {
namespace {

using engine::bind;
using engine::Realm;

std::unique_ptr<SocketResource> create(Realm& realm) {
  return std::make_unique<SocketResource>(realm);
}

Value adopt(Realm& realm, int descriptor) {
  return value_or_errno(
      realm, realm.port().system().network().adopt_stream(descriptor).transform([&](auto stream) {
        return std::make_unique<SocketResource>(realm, std::move(stream));
      }));
}

void attach(SocketResource& socket, engine::Callback listener) {
  socket.attach(std::move(listener));
}

// Drops an attempt that is still under way.
int connect(Realm& realm, SocketResource& socket, const io::Address& peer,
            const std::optional<io::Address>& local) {
  socket.set_stream(nullptr);
  auto stream =
      realm.port().network().connect(peer, local, socket.reporter(SocketResource::kConnected));
  if (!stream) return stream.error();
  socket.set_stream(*std::move(stream));
  return 0;
}

void set_reading(SocketResource& socket, bool reading) {
  if (io::Stream* stream = socket.stream())
    reading ? stream->start_reading() : stream->stop_reading();
}

// Room for data that has no bytes at a fixed address.
struct Storage {
  std::string text;
  std::uint8_t small_view[64];
};

// The bytes of a view, or those of a string as UTF-8.
std::string_view piece_of(Realm& realm, Value data, Storage& storage) {
  if (data->IsString())
    return storage.text = engine::to_utf8(realm.isolate(), data.As<v8::String>());
  if (!data->IsArrayBufferView()) return {};
  // Asking for the buffer of an array that lies inside V8's heap would make it allocate one.
  const auto bytes = data.As<v8::ArrayBufferView>()->GetContents(storage.small_view);
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

int write(Realm& realm, SocketResource& socket, Value data) {
  Storage storage;
  const std::string_view piece = piece_of(realm, data, storage);
  return socket.write({&piece, 1}, {&data, 1});
}

int write_many(Realm& realm, SocketResource& socket, const std::vector<Value>& data) {
  std::vector<Storage> storage(data.size());
  std::vector<std::string_view> pieces(data.size());
  for (std::size_t index = 0; index < data.size(); ++index) {
    pieces[index] = piece_of(realm, data[index], storage[index]);
  }
  return socket.write(pieces, data);
}

int shutdown(SocketResource& socket) {
  if (socket.stream() == nullptr) return -ENOTCONN;
  socket.stream()->shutdown(socket.reporter(SocketResource::kShutDown));
  return SocketResource::kQueued;
}

void close(SocketResource& socket) { socket.close(); }

int reset_on_close(SocketResource& socket) {
  return socket.stream() != nullptr ? socket.stream()->reset_on_close() : -EBADF;
}

void set_referenced(SocketResource& socket, bool referenced) {
  if (io::Stream* stream = socket.stream()) stream->set_referenced(referenced);
}

int set_option(SocketResource& socket, std::uint8_t option, int value) {
  io::Stream* stream = socket.stream();
  return stream != nullptr ? stream->set_option(io::Stream::Option{option}, value) : -EBADF;
}

Value address(Realm& realm, SocketResource& socket, bool of_peer) {
  const io::Stream* stream = socket.stream();
  if (stream == nullptr) return to_js(realm, -EBADF);
  return value_or_errno(realm, of_peer ? stream->peer_address() : stream->local_address());
}

std::uint64_t bytes_read(SocketResource& socket) { return socket.bytes_read; }
std::uint64_t bytes_written(SocketResource& socket) { return socket.bytes_written; }

std::size_t unwritten(SocketResource& socket) {
  return socket.stream() != nullptr ? socket.stream()->unwritten() : 0;
}

int descriptor(SocketResource& socket) {
  return socket.stream() != nullptr ? socket.stream()->descriptor() : -1;
}

const engine::BindingModule kSocket{
    "socket",
    {bind<create>("create"), bind<adopt>("adopt"), bind<attach>("attach"), bind<connect>("connect"),
     bind<set_reading>("setReading"), bind<write>("write"), bind<write_many>("writeMany"),
     bind<shutdown>("shutdown"), bind<close>("close"), bind<reset_on_close>("resetOnClose"),
     bind<set_referenced>("setReferenced"), bind<set_option>("setOption"), bind<address>("address"),
     bind<bytes_read>("bytesRead"), bind<bytes_written>("bytesWritten"),
     bind<unwritten>("unwritten"), bind<descriptor>("descriptor")}};

}  // namespace
}  // namespace bucle::node
