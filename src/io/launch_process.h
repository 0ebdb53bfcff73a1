#pragma once

#include <optional>
#include <vector>

#include "io/stream.h"

namespace bucle::io {

struct Command {
  // What one of the child's descriptors is: one of the parent's, or one of these.
  enum Stdio : std::int8_t { kIgnore = -1, kPipe = -2, kChannel = -3 };

  std::string file;               // Without a slash, it is looked for in the PATH of `env`.
  std::vector<std::string> args;  // From the program's own name on.
  std::vector<std::string> env;   // "NAME=value".
  std::string cwd;
  std::vector<int> stdio;
  bool detached = false;
  std::optional<int> uid;
  std::optional<int> gid;
};

// Starts `command` with `descriptors` in place of its `stdio`, where a negative one is ignored,
// and returns the process id. libuv would fork, whose cost grows with the heap, and `posix_spawn`
// cannot change the user, so this uses `vfork`.
OrErrno<int> launch_process(const Command& command, std::vector<int> descriptors);

}  // namespace bucle::io
