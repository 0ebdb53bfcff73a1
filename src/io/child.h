#pragma once

#include <optional>
#include <vector>

#include "io/poller_handle.h"
#include "io/stream.h"
#include "io/system_port.h"
#include "loop/inbox.h"

namespace bucle::io {

struct Command {
  // What one of the child's descriptors is: one of the parent's, or one of these.
  enum Stdio : int { kIgnore = -1, kPipe = -2, kChannel = -3 };

  std::string file;
  std::vector<std::string> args;  // From the program's own name on.
  std::vector<std::string> env;   // "NAME=value".
  std::string cwd;
  std::vector<int> stdio;
  bool detached = false;
  std::optional<int> uid;
  std::optional<int> gid;
};

// A child process. Children are real in every mode. Destroying this leaves the process running.
class Child {
 public:
  struct Exit {
    int code;
    int signal;  // Zero unless one ended it.
  };
  using Exited = std::move_only_function<void(Exit)>;
  // The parent's end of each of the command's `stdio`, or null where there is none.
  using Pipes = std::vector<std::unique_ptr<Stream>>;

  explicit Child(Port& port) : port_{port} {}
  ~Child();
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  // Once. If it succeeds, the child holds the loop until `exited` runs. If only the program is at
  // fault, there are `pipes` even so, and they end at once.
  int spawn(const Command& command, Pipes& pipes, Exited exited);
  int pid() const { return pid_; }
  int kill(int signal);
  void set_referenced(bool referenced) { keep_alive_.set_referenced(referenced); }

 private:
  // Every exit passes through here on its way to the loop.
  void record_exit(Exit exit);

  Port& port_;
  PollerHandle<uv_process_t> handle_;
  int pid_ = 0;
  loop::Cause cause_ = loop::kNoCause;
  loop::KeepAlive keep_alive_;
  std::optional<SystemPort::InFlight> in_flight_;
  std::optional<loop::Inbox> inbox_;
  Exited exited_;
};

}  // namespace bucle::io
