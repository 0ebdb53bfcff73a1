#include "io/simulation/simulated_network.h"

#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <fstream>

#include "io/system_port.h"

namespace bucle::io {
namespace {

bool is_wildcard(const Address& address) {
  return address.host == "0.0.0.0" || address.host == "::";
}

bool is_loopback(const Address& address) {
  return address.host.starts_with("127.") || address.host.starts_with("::ffff:127.") ||
         address.host == "::1" || is_wildcard(address);
}

// Asks the kernel's tables, since to try a connection would be an effect in itself.
bool another_program_listens(std::uint16_t port) {
  constexpr unsigned kListening = 0x0A;
  for (const char* table : {"/proc/net/tcp", "/proc/net/tcp6"}) {
    std::ifstream rows{table};
    for (std::string row; std::getline(rows, row);) {
      unsigned local_port = 0;
      unsigned state = 0;
      // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the kernel wrote these.
      std::sscanf(row.c_str(), "%*d: %*[0-9A-F]:%X %*s %X", &local_port, &state);
      if (local_port == port && state == kListening) return true;
    }
  }
  return false;
}

// How a socket that listens on IPv6 sees an IPv4 address.
Address as_seen_from(Address::Family family, Address address) {
  if (family != Address::kIPv6 || address.family != Address::kIPv4) return address;
  return {Address::kIPv6, "::ffff:" + address.host, address.port};
}

}  // namespace

class SimulatedListener final : public Listener {
 public:
  SimulatedListener(loop::Loop& loop, Agenda& agenda, Switchboard& switchboard,
                    ReadableSockets& readable, ListenOptions options)
      : Listener{loop, options.address.family},
        agenda_{agenda},
        switchboard_{switchboard},
        readable_{readable},
        options_{std::move(options)},
        origin_{agenda.pacer().locate("net.listen")} {
    switchboard_.listeners.push_back(this);
  }
  ~SimulatedListener() override { release(); }

  OrErrno<Address> address() const override { return options_.address; }

  bool serves(const Address& target) const {
    const Address& own = options_.address;
    if (own.port != target.port) return false;
    const bool dual = own.host == "::" && target.family == Address::kIPv4 && !options_.ipv6_only;
    return own == target || dual ||
           (own.family == target.family && (is_wildcard(own) || is_wildcard(target)));
  }

  // Returns the server's end of a new connection from `client`.
  std::shared_ptr<Endpoint> enqueue(std::shared_ptr<Endpoint> client, const Address& target) {
    auto own = std::make_shared<Endpoint>(as_seen_from(options_.address.family, target), &loop());
    const Pacer::Event event = agenda_.pacer().name(EventKind::kAccept, origin_, false);
    backlog_.push_back({own, std::move(client), event, agenda_.now()});
    offer_next();
    return own;
  }

 private:
  struct Caller {
    std::shared_ptr<Endpoint> own;
    std::shared_ptr<Endpoint> client;
    Pacer::Event event;
    loop::Time called;
  };

  void offer_next() {
    if (backlog_.empty() || accepting_ != Agenda::kNone) return;
    accepting_ = agenda_.offer(&loop(), backlog_.front().event, backlog_.front().called, [this] {
      Caller caller = std::move(backlog_.front());
      backlog_.pop_front();
      record_connection(std::make_unique<SimulatedSocket>(loop(), agenda_, readable_, caller.own,
                                                          caller.client, "net.accept"));
      // libuv accepts one connection in each poll.
      next_poll_.post([this] {
        accepting_ = Agenda::kNone;
        offer_next();
      });
    });
  }

  void release() override {
    std::erase(switchboard_.listeners, this);
    agenda_.withdraw(accepting_);
    for (const Caller& caller : std::exchange(backlog_, {})) {
      caller.own->closed = true;
      agenda_.withdraw(caller.own->next_arrival);
      const Pacer::Event reset = agenda_.pacer().name(EventKind::kReset, origin_, false);
      transmit(agenda_, caller.client, {EventKind::kReset, reset, agenda_.now()});
    }
  }

  Agenda& agenda_;
  Switchboard& switchboard_;
  ReadableSockets& readable_;
  ListenOptions options_;
  Pacer::Origin origin_;
  std::deque<Caller> backlog_;
  Agenda::Id accepting_ = Agenda::kNone;
  loop::Inbox next_poll_{loop(), loop::kNoCause};
};

std::uint16_t SimulatedNetwork::free_port() {
  constexpr std::uint32_t kFirst = 32768;
  constexpr std::uint32_t kCount = 28232;
  for (;;) {
    const auto port = static_cast<std::uint16_t>(kFirst + switchboard_.ports_given++ % kCount);
    const auto uses_it = [&](SimulatedListener* other) { return other->address()->port == port; };
    if (std::ranges::none_of(switchboard_.listeners, uses_it)) return port;
  }
}

OrErrno<std::unique_ptr<Listener>> SimulatedNetwork::listen(const ListenOptions& options) {
  ListenOptions bound = options;
  if (bound.address.family != Address::kUnix && bound.address.port == 0) {
    bound.address.port = free_port();
  }
  const auto clashes = [&](SimulatedListener* other) {
    return other->serves(bound.address) || (bound.address.host == "::" && !bound.ipv6_only &&
                                            other->address()->port == bound.address.port);
  };
  if (!bound.reuse_port && std::ranges::any_of(switchboard_.listeners, clashes)) {
    return std::unexpected{-EADDRINUSE};
  }
  switchboard_.own_ports.insert(bound.address.port);
  return std::make_unique<SimulatedListener>(port_.system().loop(), agenda_, switchboard_,
                                             readable_, std::move(bound));
}

bool SimulatedNetwork::leads_outside(const Address& peer) const {
  struct stat file{};
  if (peer.family == Address::kUnix) return stat(peer.host.c_str(), &file) == 0;
  return !is_loopback(peer) ||
         (!switchboard_.own_ports.contains(peer.port) && another_program_listens(peer.port));
}

OrErrno<std::unique_ptr<Stream>> SimulatedNetwork::connect(const Address& peer,
                                                           const std::optional<Address>& local,
                                                           Stream::Done connected) {
  const bool is_unix = peer.family == Address::kUnix;
  const auto listener = std::ranges::find_if(switchboard_.listeners, [&](SimulatedListener* each) {
    return each->serves(peer) && (is_loopback(peer) || each->address() == peer);
  });
  const bool answered = listener != switchboard_.listeners.end();
  if (!answered && leads_outside(peer)) {
    port_.will_connect_outside(peer.to_string());
    return port_.system().network().connect(peer, local, std::move(connected));
  }

  const std::string loopback = peer.family == Address::kIPv6 ? "::1" : "127.0.0.1";
  Address from = local.value_or(Address{peer.family});
  Address target = peer;
  if (!is_unix) {
    if (from.host.empty() || is_wildcard(from)) from.host = loopback;
    if (from.port == 0) from.port = free_port();
    if (is_wildcard(target)) target.host = loopback;
  }
  loop::Loop& loop = port_.system().loop();
  const Pacer::Origin origin = agenda_.pacer().locate("net.connect");
  auto own = std::make_shared<Endpoint>(from, &loop);
  auto other = answered ? (*listener)->enqueue(own, target)
                        : std::make_shared<Endpoint>(Endpoint{.address = target, .closed = true});
  auto socket = std::make_unique<SimulatedSocket>(loop, agenda_, readable_, std::move(own),
                                                  std::move(other), "net.connect");
  socket->connect(origin, answered ? 0 : is_unix ? -ENOENT : -ECONNREFUSED, std::move(connected));
  return socket;
}

void SimulatedNetwork::read() {
  if (readable_.empty()) return;
  for (const auto& [serial, socket] : ReadableSockets{readable_}) socket->read();
}

}  // namespace bucle::io
