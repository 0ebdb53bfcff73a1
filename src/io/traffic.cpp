#include "io/traffic.h"

#include <atomic>
#include <mutex>
#include <unordered_map>

namespace bucle::io {
namespace {

constinit std::mutex mutex;
constinit std::atomic<int> connections_in_flight = 0;

bool awaits(const Traffic::End& end, const Traffic::End& other) {
  return end.connecting || (end.receiving && (other.sent > end.received || other.ended));
}

bool awaits_outside(const Traffic::End& end) {
  return end.connecting || end.queued_writes > 0 || (end.receiving && end.referenced);
}

}  // namespace

struct Traffic::Connection {
  End ends[2];
  std::string name;  // While it is listed as unpaired.
  bool paired = false;
  bool in_flight = false;

  static auto& unpaired() {
    static auto* const by_name = new std::unordered_map<std::string, std::shared_ptr<Connection>>;
    return *by_name;
  }

  void update(std::size_t side, const End& end) {
    ends[side] = end;
    const bool now =
        paired ? awaits(ends[0], ends[1]) || awaits(ends[1], ends[0]) : awaits_outside(ends[0]);
    if (now != in_flight) connections_in_flight += now ? 1 : -1;
    in_flight = now;
  }
};

bool Traffic::in_flight() { return connections_in_flight > 0; }

Traffic::Traffic() : connection_{std::make_shared<Connection>()} {}

Traffic::~Traffic() {
  const std::scoped_lock lock{mutex};
  connection_->update(side_, {.sent = end.sent, .ended = true});
  if (!connection_->name.empty()) Connection::unpaired().erase(connection_->name);
}

void Traffic::join(std::string connection_name) {
  const std::scoped_lock lock{mutex};
  const auto [entry, first] = Connection::unpaired().emplace(connection_name, connection_);
  if (first) {
    connection_->name = std::move(connection_name);
    return;
  }
  connection_->update(0, {});
  connection_ = std::move(entry->second);
  Connection::unpaired().erase(entry);
  connection_->name.clear();
  connection_->paired = true;
  side_ = 1;
  connection_->update(side_, end);
}

void Traffic::publish() {
  const std::scoped_lock lock{mutex};
  connection_->update(side_, end);
}

}  // namespace bucle::io
