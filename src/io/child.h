#pragma once

#include <optional>
#include <vector>

#include "io/launch_process.h"
#include "io/reaper.h"
#include "io/system_port.h"
#include "loop/inbox.h"

namespace bucle::io {

// A child process. Children are real in every mode. Destroying this leaves the process running.
class Child {
 public:
  using Exit = ChildExit;
  using Exited = std::move_only_function<void(Exit)>;
  // The parent's end of each of the command's `stdio`, or null where there is none.
  using Pipes = std::vector<std::unique_ptr<Stream>>;

  explicit Child(Port& port) : port_{port} {}
  ~Child();
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  // Once. If it succeeds, the child holds the loop until `exited` runs. Unless descriptors ran
  // out, there are `pipes` even if it fails, and they end at once.
  int spawn(const Command& command, Pipes& pipes, Exited exited);
  int pid() const { return pid_; }
  int kill(int signal);
  void set_referenced(bool referenced) { keep_alive_.set_referenced(referenced); }

 private:
  // Every exit passes through here on its way to the loop.
  void record_exit(Exit exit);

  Port& port_;
  std::shared_ptr<Reaper> reaper_;  // Only while the process runs.
  int pid_ = 0;
  std::uint32_t origin_ = 0;
  loop::Cause cause_ = loop::kNoCause;
  loop::KeepAlive keep_alive_;
  std::optional<SystemPort::InFlight> in_flight_;
  std::optional<loop::Inbox> inbox_;
  Exited exited_;
};

}  // namespace bucle::io
