#include "io/system_network.h"

#include "io/system_address.h"
#include "io/system_port.h"
#include "io/system_socket.h"

namespace bucle::io {
namespace {

constexpr std::size_t kReadSize = 64UZ * 1024;
constexpr std::size_t kSlabSize = 8 * kReadSize;

class SystemListener final : public Listener {
 public:
  SystemListener(SystemNetwork& network, Address::Family family)
      : Listener{network.port().loop(), family},
        network_{network},
        kind_{family == Address::kUnix ? Socket::Kind::kPipe : Socket::Kind::kTcp},
        handle_{new_stream_handle(network, kind_, this)} {}

  int bind(const ListenOptions& options) {
    if (kind_ == Socket::Kind::kTcp) {
      const bool ipv6_only = options.ipv6_only && options.address.family == Address::kIPv6;
      return bind_tcp(
          handle_.get(), options.address,
          (ipv6_only ? UV_TCP_IPV6ONLY : 0) | (options.reuse_port ? UV_TCP_REUSEPORT : 0));
    }
    auto* pipe = reinterpret_cast<uv_pipe_t*>(handle_.get());
    const std::string& path = options.address.host;
    const int status = uv_pipe_bind2(pipe, path.data(), path.size(), UV_PIPE_NO_TRUNCATE);
    const int access =
        (options.readable_by_all ? UV_READABLE : 0) | (options.writable_by_all ? UV_WRITABLE : 0);
    return status == 0 && access != 0 ? uv_pipe_chmod(pipe, access) : status;
  }

  int open(int descriptor) { return open_stream_handle(handle_.get(), descriptor); }

  int listen(int backlog) {
    return uv_listen(handle_.get(), backlog, [](uv_stream_t* handle, int status) {
      static_cast<SystemListener*>(handle->data)->accept(status);
    });
  }

  OrErrno<Address> address() const override { return local_address_of(descriptor()); }
  int descriptor() const override { return descriptor_of(handle_.get()); }

 private:
  void release() override { handle_.reset(); }

  void accept(int status) {
    auto socket = std::make_unique<SystemSocket>(network_, kind_, "net.accept");
    if (status == 0) status = socket->accept(handle_.get());
    if (status != 0) return record_connection(std::unexpected{status});
    record_connection(std::move(socket));
  }

  SystemNetwork& network_;
  Socket::Kind kind_;
  PollerHandle<uv_stream_t> handle_;
};

}  // namespace

OrErrno<std::unique_ptr<Listener>> SystemNetwork::listen(const ListenOptions& options) {
  if (const int status = port_.start_poller()) return std::unexpected{status};
  auto listener = std::make_unique<SystemListener>(*this, options.address.family);
  int status = listener->bind(options);
  if (status == 0) status = listener->listen(options.backlog);
  if (status != 0) return std::unexpected{status};
  return listener;
}

OrErrno<std::unique_ptr<Listener>> SystemNetwork::adopt_listener(int descriptor, int backlog) {
  const OrErrno<Address> address = local_address_of(descriptor);
  if (!address) return std::unexpected{UV_EINVAL};
  if (const int status = port_.start_poller()) return std::unexpected{status};
  auto listener = std::make_unique<SystemListener>(*this, address->family);
  int status = listener->open(descriptor);
  if (status == 0) status = listener->listen(backlog);
  if (status != 0) return std::unexpected{status};
  return listener;
}

OrErrno<std::unique_ptr<Stream>> SystemNetwork::connect(const Address& peer,
                                                        const std::optional<Address>& local,
                                                        Stream::Done connected) {
  if (const int status = port_.start_poller()) return std::unexpected{status};
  const auto kind = peer.family == Address::kUnix ? Socket::Kind::kPipe : Socket::Kind::kTcp;
  auto socket = std::make_unique<SystemSocket>(*this, kind, "net.Socket");
  if (const int status = local ? bind_tcp(socket->handle(), *local, 0) : 0) {
    return std::unexpected{status};
  }
  socket->connect(peer, std::move(connected));
  return socket;
}

OrErrno<std::unique_ptr<Stream>> SystemNetwork::adopt_stream(int descriptor) {
  const uv_handle_type type = uv_guess_handle(descriptor);
  if (type != UV_TCP && type != UV_NAMED_PIPE && type != UV_TTY) return std::unexpected{UV_EINVAL};
  if (const int status = port_.start_poller()) return std::unexpected{status};
  const auto kind = type == UV_TCP   ? Socket::Kind::kTcp
                    : type == UV_TTY ? Socket::Kind::kTerminal
                                     : Socket::Kind::kPipe;
  auto socket = std::make_unique<SystemSocket>(*this, kind, "net.Socket");
  if (const int status = socket->open(descriptor)) return std::unexpected{status};
  return socket;
}

std::span<char> SystemNetwork::read_space() {
  if (slab_.use_count() == 1) {
    slab_used_ = 0;
  } else if (!slab_ || kSlabSize - slab_used_ < kReadSize) {
    slab_ = std::make_shared_for_overwrite<char[]>(kSlabSize);
    slab_used_ = 0;
  }
  return {slab_.get() + slab_used_, kReadSize};
}

Chunk SystemNetwork::take_read(std::size_t size) {
  return {slab_, {slab_.get() + std::exchange(slab_used_, slab_used_ + size), size}};
}

}  // namespace bucle::io
