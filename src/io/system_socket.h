#pragma once

#include "io/poller_handle.h"
#include "io/socket.h"
#include "io/system_network.h"
#include "io/traffic.h"

namespace bucle::io {

// A terminal's handle is initialised only when it is opened.
PollerHandle<uv_stream_t> new_stream_handle(SystemNetwork& network, Socket::Kind kind, void* owner);
int open_stream_handle(uv_stream_t* handle, int descriptor);
int bind_tcp(uv_stream_t* handle, const Address& address, unsigned flags);
int descriptor_of(const uv_stream_t* handle);

// A real socket, pipe or terminal. Give it a descriptor with `open`, `accept` or `connect`.
class SystemSocket : public Socket {
 public:
  SystemSocket(SystemNetwork& network, Kind kind, std::string_view label);

  int open(int descriptor);
  int accept(uv_stream_t* listener);
  void connect(const Address& peer, Done connected);

  std::size_t unwritten() const final { return handle_->write_queue_size; }
  int reset_on_close() final;
  OrErrno<Address> local_address() const final;
  OrErrno<Address> peer_address() const final;
  int set_option(Option option, int value) final;
  int descriptor() const final { return descriptor_of(handle_.get()); }
  uv_stream_t* handle() const { return handle_.get(); }

 protected:
  OrErrno<std::size_t> send_now(Pieces pieces) override;
  void send(Pieces pieces) override { send_with(pieces, nullptr); }
  // `attachment` goes to the peer with the first byte, and is then closed here.
  void send_with(Pieces pieces, PollerHandle<uv_stream_t> attachment);
  SystemNetwork& network() const { return network_; }

 private:
  void set_receiving(bool receiving) final;
  void send_end() final;
  void release() final;
  void reference_changed() final;

  void on_read(std::ptrdiff_t size);
  int start_connect(const Address& peer);
  void finish_connect(int status, loop::Delivery delivery);
  void finish_write(int status, loop::Delivery delivery);
  void join_traffic(const OrErrno<Address>& client, const OrErrno<Address>& server);
  template <typename Change>
  void count(Change change);

  SystemNetwork& network_;
  PollerHandle<uv_stream_t> handle_;
  std::unique_ptr<Traffic> traffic_;
};

}  // namespace bucle::io
