#pragma once

#include <memory>
#include <mutex>
#include <set>

#include "engine/convert.h"

namespace bucle::node::fs {

// The descriptors that a worker's program has open. Those left when the worker ends are closed,
// since a terminated program gets no chance to close them. The pool's threads use it too.
class Ledger {
 public:
  explicit Ledger(engine::Realm& realm) : realm_{realm}, mailbox_{realm.port().mailbox()} {}
  ~Ledger();
  Ledger(const Ledger&) = delete;
  Ledger& operator=(const Ledger&) = delete;

  void opened(int fd);
  void closed(int fd);

 private:
  void warn(int fd, std::string_view problem);

  engine::Realm& realm_;
  std::shared_ptr<io::Mailbox> mailbox_;
  std::mutex mutex_;
  std::set<int> open_;
};

// `realm.state<Tracking>()`. As an operation's parameter it needs no argument.
struct Tracking {
  std::shared_ptr<Ledger> ledger;  // Null on the main thread, and with `trackUnmanagedFds: false`.
};

}  // namespace bucle::node::fs

template <>
struct bucle::engine::Convert<bucle::node::fs::Tracking> {
  static std::optional<node::fs::Tracking> from(Realm& realm, Value) {
    return realm.state<node::fs::Tracking>();
  }
};
