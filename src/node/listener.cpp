// Listening sockets, for lib/internal/net/listener.ts.
#include <cerrno>

#include "io/network.h"
#include "io/system_port.h"
#include "node/address_conversion.h"
#include "node/socket_resource.h"

namespace bucle::node {
namespace {

using engine::bind;
using engine::Callback;
using engine::Realm;

// Pinned until it has closed.
class ListenerResource final : public engine::Resource, private io::Listener::Acceptor {
 public:
  ListenerResource(Realm& realm, std::unique_ptr<io::Listener> listener, Callback accepted)
      : realm_{realm}, listener_{std::move(listener)}, accepted_{std::move(accepted)} {
    listener_->set_acceptor(this);
    pin();
  }

  io::Listener* listener() const { return accepted_ ? listener_.get() : nullptr; }

  void close() {
    if (!std::exchange(accepted_, {})) return;
    listener_->close([this] {
      listener_.reset();
      unpin();
    });
  }

 private:
  void on_connection(io::OrErrno<std::unique_ptr<io::Stream>> connection) override {
    if (!connection) return accepted_(connection.error());
    accepted_(std::make_unique<SocketResource>(realm_, *std::move(connection)));
  }

  Realm& realm_;
  std::unique_ptr<io::Listener> listener_;
  Callback accepted_;
};

Value hand_over(Realm& realm, io::OrErrno<std::unique_ptr<io::Listener>> listener,
                Callback accepted) {
  if (!listener) return to_js(realm, listener.error());
  return to_js(
      realm, std::make_unique<ListenerResource>(realm, *std::move(listener), std::move(accepted)));
}

Value listen(Realm& realm, Callback accepted, io::Address address, int backlog, bool ipv6_only,
             bool reuse_port, bool readable_by_all, bool writable_by_all) {
  return hand_over(realm,
                   realm.port().network().listen({std::move(address), backlog, ipv6_only,
                                                  reuse_port, readable_by_all, writable_by_all}),
                   std::move(accepted));
}

Value adopt(Realm& realm, Callback accepted, int descriptor, int backlog) {
  return hand_over(realm, realm.port().system().network().adopt_listener(descriptor, backlog),
                   std::move(accepted));
}

void close(ListenerResource& resource) { resource.close(); }

void set_referenced(ListenerResource& resource, bool referenced) {
  if (io::Listener* listener = resource.listener()) listener->set_referenced(referenced);
}

Value address(Realm& realm, ListenerResource& resource) {
  const io::Listener* listener = resource.listener();
  return listener != nullptr ? value_or_errno(realm, listener->address()) : to_js(realm, -EBADF);
}

int descriptor(ListenerResource& resource) {
  return resource.listener() != nullptr ? resource.listener()->descriptor() : -1;
}

const engine::BindingModule kListener{"listener",
                                      {bind<listen>("listen"), bind<adopt>("adopt"),
                                       bind<close>("close"), bind<set_referenced>("setReferenced"),
                                       bind<address>("address"), bind<descriptor>("descriptor")}};

}  // namespace
}  // namespace bucle::node
