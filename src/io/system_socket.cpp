#include "io/system_socket.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <vector>

#include "io/descriptors.h"
#include "io/system_address.h"
#include "io/system_port.h"

namespace bucle::io {
namespace {

using loop::Delivery;

// The pieces as libuv takes them. The result lasts until the next call on this thread.
std::span<const uv_buf_t> to_buffers(Stream::Pieces pieces) {
  thread_local std::vector<uv_buf_t> buffers;
  buffers.clear();
  for (const std::string_view piece : pieces) {
    buffers.push_back({.base = const_cast<char*>(piece.data()), .len = piece.size()});
  }
  if (buffers.empty()) buffers.push_back({});
  return buffers;
}

long try_write_to(uv_stream_t* handle, Stream::Pieces pieces) {
  const std::span buffers = to_buffers(pieces);
  return uv_try_write(handle, buffers.data(), static_cast<unsigned>(buffers.size()));
}

// libuv's `write` passes through the kernel's file layer and is a cancellation point, and a socket
// needs neither.
long send_one(int descriptor, std::string_view bytes) {
  const long size =
      syscall(SYS_sendto, descriptor, bytes.data(), bytes.size(), MSG_DONTWAIT, nullptr, 0);
  return size >= 0 ? size : -errno;
}

template <typename Value>
int set_socket_option(int descriptor, int level, int name, Value value) {
  return setsockopt(descriptor, level, name, &value, sizeof value) == 0 ? 0 : -errno;
}

// A Unix socket's client has no name unless it asks the kernel to invent one.
int open_named_client(uv_stream_t* handle) {
  const int descriptor = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (descriptor < 0) return -errno;
  const sockaddr any_name{.sa_family = AF_UNIX};
  std::ignore = bind(descriptor, &any_name, sizeof any_name.sa_family);
  return open_stream_handle(handle, descriptor);
}

}  // namespace

PollerHandle<uv_stream_t> new_stream_handle(SystemNetwork& network, Socket::Kind kind,
                                            void* owner) {
  if (kind == Socket::Kind::kTerminal) return allocate_handle<uv_stream_t>(owner, sizeof(uv_tty_t));
  auto handle = allocate_handle<uv_stream_t>(
      owner, kind == Socket::Kind::kTcp ? sizeof(uv_tcp_t) : sizeof(uv_pipe_t));
  if (kind == Socket::Kind::kTcp) {
    uv_tcp_init(network.port().poller(), reinterpret_cast<uv_tcp_t*>(handle.get()));
  } else {
    uv_pipe_init(network.port().poller(), reinterpret_cast<uv_pipe_t*>(handle.get()),
                 kind == Socket::Kind::kChannel ? 1 : 0);
  }
  return handle;
}

int open_stream_handle(uv_stream_t* handle, int descriptor) {
  return handle->type == UV_TCP ? uv_tcp_open(reinterpret_cast<uv_tcp_t*>(handle), descriptor)
                                : uv_pipe_open(reinterpret_cast<uv_pipe_t*>(handle), descriptor);
}

int bind_tcp(uv_stream_t* handle, const Address& address, unsigned flags) {
  OrErrno<sockaddr_storage> storage = to_system(address);
  if (!storage) return storage.error();
  auto* tcp = reinterpret_cast<uv_tcp_t*>(handle);
  auto* name = reinterpret_cast<sockaddr*>(&*storage);
  if (const int status = uv_tcp_bind(tcp, name, flags)) return status;
  // libuv holds EADDRINUSE back for the next call.
  int size = sizeof *storage;
  return uv_tcp_getsockname(tcp, name, &size);
}

int descriptor_of(const uv_stream_t* handle) {
  int descriptor = -1;
  if (handle != nullptr) uv_fileno(reinterpret_cast<const uv_handle_t*>(handle), &descriptor);
  return descriptor;
}

SystemSocket::SystemSocket(SystemNetwork& network, Kind kind, std::string_view label)
    : Socket{network.port().loop(), kind, label},
      network_{network},
      handle_{new_stream_handle(network, kind, this)},
      traffic_{network.counts_traffic() ? std::make_unique<Traffic>() : nullptr} {}

template <typename Change>
void SystemSocket::count(Change change) {
  if (!traffic_) return;
  change(traffic_->end);
  traffic_->publish();
}

void SystemSocket::join_traffic(const OrErrno<Address>& client, const OrErrno<Address>& server) {
  if (!client || !server || client->host.empty()) return;
  if (kind() == Kind::kPipe) return traffic_->join(client->host);
  // A listener on "::" sees an IPv4 client under a longer name.
  const std::size_t skipped = client->host.starts_with("::ffff:") ? 7 : 0;
  traffic_->join(client->host.substr(skipped) + ' ' + std::to_string(client->port) + ' ' +
                 std::to_string(server->port));
}

int SystemSocket::open(int descriptor) {
  will_change_mode(descriptor);
  if (kind() != Kind::kTerminal) return open_stream_handle(handle(), descriptor);
  const int status =
      uv_tty_init(network_.port().poller(), reinterpret_cast<uv_tty_t*>(handle()), descriptor, 0);
  // After a failure libuv has forgotten the handle, so it must not be closed.
  if (status != 0) handle_->loop = nullptr;
  return status;
}

int SystemSocket::accept(uv_stream_t* listener) {
  const int status = uv_accept(listener, handle());
  if (status == 0 && traffic_) join_traffic(peer_address(), local_address());
  return status;
}

void SystemSocket::connect(const Address& peer, Done connected) {
  begin_connect(std::move(connected));
  count([](Traffic::End& end) { end.connecting = true; });
  if (const int status = start_connect(peer)) return finish_connect(status, Delivery::kPending);
  if (traffic_) join_traffic(local_address(), peer);
}

int SystemSocket::start_connect(const Address& peer) {
  auto request = std::make_unique<uv_connect_t>();
  const uv_connect_cb finish = [](uv_connect_t* finished, int status) {
    const std::unique_ptr<uv_connect_t> owned{finished};
    auto* self = static_cast<SystemSocket*>(finished->handle->data);
    if (self != nullptr) self->finish_connect(status, Delivery::kPoll);
  };
  int status = 0;
  if (kind() == Kind::kTcp) {
    const OrErrno<sockaddr_storage> name = to_system(peer);
    if (!name) return name.error();
    status = uv_tcp_connect(request.get(), reinterpret_cast<uv_tcp_t*>(handle()),
                            reinterpret_cast<const sockaddr*>(&*name), finish);
  } else {
    if (traffic_) status = open_named_client(handle());
    if (status != 0) return status;
    status = uv_pipe_connect2(request.get(), reinterpret_cast<uv_pipe_t*>(handle()),
                              peer.host.data(), peer.host.size(), UV_PIPE_NO_TRUNCATE, finish);
  }
  if (status == 0) std::ignore = request.release();
  return status;
}

void SystemSocket::finish_connect(int status, Delivery delivery) {
  finish_operation(status, delivery);
  count([](Traffic::End& end) { end.connecting = false; });
}

void SystemSocket::set_receiving(bool receiving) {
  count([=](Traffic::End& end) { end.receiving = receiving; });
  if (!receiving) return void(uv_read_stop(handle()));
  const int status = uv_read_start(
      handle(),
      [](uv_handle_t* reading, std::size_t, uv_buf_t* buffer) {
        const std::span space = static_cast<SystemSocket*>(reading->data)->network_.read_space();
        *buffer = {.base = space.data(), .len = space.size()};
      },
      [](uv_stream_t* reading, ssize_t size, const uv_buf_t*) {
        static_cast<SystemSocket*>(reading->data)->on_read(size);
      });
  if (status != 0) record_end(status);
}

void SystemSocket::on_read(std::ptrdiff_t size) {
  if (size < 0) return record_end(size == UV_EOF ? 0 : static_cast<int>(size));
  if (size == 0) return;
  record_data(network_.take_read(static_cast<std::size_t>(size)));
  count([=](Traffic::End& end) { end.received += static_cast<std::size_t>(size); });
}

OrErrno<std::size_t> SystemSocket::send_now(Pieces pieces) {
  const long size = kind() == Kind::kTcp && pieces.size() == 1 ? send_one(descriptor(), pieces[0])
                                                               : try_write_to(handle(), pieces);
  if (size == UV_EAGAIN) return 0;
  if (size < 0) return std::unexpected{static_cast<int>(size)};
  count([=](Traffic::End& end) { end.sent += static_cast<std::size_t>(size); });
  return size;
}

void SystemSocket::send_with(Pieces pieces, PollerHandle<uv_stream_t> attachment) {
  struct Request : uv_write_t {
    PollerHandle<uv_stream_t> attachment;
  };
  count([=](Traffic::End& end) {
    for (const std::string_view piece : pieces) end.sent += piece.size();
    ++end.queued_writes;
  });
  auto request = std::make_unique<Request>(uv_write_t{}, std::move(attachment));
  const std::span buffers = to_buffers(pieces);
  const int status =
      uv_write2(request.get(), handle(), buffers.data(), static_cast<unsigned>(buffers.size()),
                request->attachment.get(), [](uv_write_t* finished, int outcome) {
                  const std::unique_ptr<Request> owned{static_cast<Request*>(finished)};
                  auto* self = static_cast<SystemSocket*>(finished->handle->data);
                  if (self != nullptr) self->finish_write(outcome, Delivery::kPoll);
                });
  if (status != 0) return finish_write(status, Delivery::kPending);
  std::ignore = request.release();
}

void SystemSocket::finish_write(int status, Delivery delivery) {
  finish_operation(status, delivery);
  count([](Traffic::End& end) { --end.queued_writes; });
}

void SystemSocket::send_end() {
  count([](Traffic::End& end) { end.ended = true; });
  finish_operation(::shutdown(descriptor(), SHUT_WR) == 0 ? 0 : -errno, Delivery::kPending);
}

void SystemSocket::release() {
  handle_.reset();
  traffic_.reset();
}

void SystemSocket::reference_changed() {
  count([this](Traffic::End& end) { end.referenced = referenced(); });
}

int SystemSocket::reset_on_close() {
  return set_socket_option(descriptor(), SOL_SOCKET, SO_LINGER, linger{.l_onoff = 1});
}

OrErrno<Address> SystemSocket::local_address() const { return local_address_of(descriptor()); }
OrErrno<Address> SystemSocket::peer_address() const { return peer_address_of(descriptor()); }

int SystemSocket::set_option(Option option, int value) {
  const auto set = [&](int level, int name) {
    return set_socket_option(descriptor(), level, name, value);
  };
  switch (option) {
    case Option::kNoDelay:
      return set(IPPROTO_TCP, TCP_NODELAY);
    case Option::kKeepAlive:
      return set(SOL_SOCKET, SO_KEEPALIVE);
    case Option::kKeepAliveIdle:
      return set(IPPROTO_TCP, TCP_KEEPIDLE);
    case Option::kKeepAliveInterval:
      return set(IPPROTO_TCP, TCP_KEEPINTVL);
    case Option::kKeepAliveCount:
      return set(IPPROTO_TCP, TCP_KEEPCNT);
    case Option::kRawMode:
      if (kind() != Kind::kTerminal) return UV_ENOTTY;
      return uv_tty_set_mode(reinterpret_cast<uv_tty_t*>(handle()),
                             value != 0 ? UV_TTY_MODE_RAW : UV_TTY_MODE_NORMAL);
    case Option::kTypeOfService:
      // An IPv6 socket may carry either kind of packet, and an IPv4 one refuses the first option.
      set(IPPROTO_IPV6, IPV6_TCLASS);
      return set(IPPROTO_IP, IP_TOS);
  }
  return UV_EINVAL;
}

}  // namespace bucle::io
