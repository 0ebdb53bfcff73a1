#pragma once

#include <map>

#include "io/poller_handle.h"
#include "io/system_port.h"

namespace bucle::io {

struct ChildExit {
  int code;
  int signal;  // Zero unless one ended it.
};

// Collects the exits of one port's children. It listens for SIGCHLD while anyone holds it.
class Reaper : public std::enable_shared_from_this<Reaper> {
 public:
  using Record = std::move_only_function<void(ChildExit)>;

  // Get it before starting the child, so that no signal is missed.
  static std::shared_ptr<Reaper> of(SystemPort& port);
  explicit Reaper(SystemPort& port);
  ~Reaper();
  Reaper(const Reaper&) = delete;
  Reaper& operator=(const Reaper&) = delete;

  // `record` runs once, during a poll.
  void watch(int pid, Record record) { children_.emplace(pid, std::move(record)); }
  void forget(int pid) { children_.erase(pid); }

 private:
  void reap();

  SystemPort& port_;
  PollerHandle<uv_signal_t> handle_;
  std::map<int, Record> children_;
};

}  // namespace bucle::io
