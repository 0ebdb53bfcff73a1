#pragma once

#include <expected>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/world.h"

namespace bucle::engine {

class Realm;

inline constexpr int kExitWrongCall = 2;
// The exit code of a run that `--for` stopped, as with timeout(1).
inline constexpr int kExitAtLimit = 124;

// What the command line asked to run.
struct Launch {
  std::string argv0;
  // The file and its arguments; only arguments with `--eval` or `--print`.
  std::vector<std::string> args;
  // Node's flags as they were typed, for `process.execArgv`.
  std::vector<std::string> exec_argv;
  // Every option by its long name, NODE_OPTIONS first. A switch has an empty value.
  std::vector<std::pair<std::string, std::string>> options;
  // `--for`.
  loop::Duration limit = loop::kNever;

  bool stopped_at_limit(int exit_code) const {
    return exit_code == kExitAtLimit && limit != loop::kNever;
  }

  // The last value given for `name`, such as "--input".
  std::optional<std::string> option(std::string_view name) const {
    std::optional<std::string> found;
    for (const auto& [key, value] : options) {
      if (key == name) found = value;
    }
    return found;
  }
};

// Watches every realm of a program: the main one, workers and windows. Both calls come on the
// realm's own thread, with its context entered.
class Tool {
 public:
  virtual ~Tool() = default;
  // Before the program's first line. `name` is "main", or names the worker or window.
  virtual void attach(Realm& realm, std::string_view name) = 0;
  // After its last, however it ended. JavaScript can run again here.
  virtual void detach(Realm& realm) = 0;
};

// One run of one program. It outlives all of the program's realms.
struct Session {
  const Launch& launch;
  io::World& world;
  std::vector<Tool*> tools;
  // Reads the flags and the NODE_OPTIONS that a worker has in place of its parent's, if any.
  // An error is a sentence for the user.
  std::expected<Launch, std::string> (*launch_for_worker)(
      const Launch& parent, const std::optional<std::vector<std::string>>& flags,
      const std::optional<std::string>& node_options) = nullptr;

  // The same run, as a thread with flags of its own sees it.
  Session with(const Launch& own) const { return {own, world, tools, launch_for_worker}; }
};

// A host: runs the session's program on this thread and returns its exit code. The caller ends
// the process afterwards, so a host need not tear its main realm down.
using Host = int (*)(Session& session);

}  // namespace bucle::engine
