#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/realm.h"

// Call stacks as plain data, for tools that name a line of the user's program.
namespace bucle::engine {

struct Frame {
  std::string script;
  int line = 0;
  int column = 0;
  std::string function;

  bool in_builtin() const { return script.starts_with("node:"); }
  bool in_package() const { return script.contains("/node_modules/"); }
  bool is_users() const { return !in_builtin() && !in_package(); }
  auto operator<=>(const Frame&) const = default;
};

// Innermost first.
using Frames = std::vector<Frame>;

// Runs no JavaScript, so it is safe in an interrupt.
Frames current_frames(v8::Isolate* isolate, int limit);
// The same place in the source that the user wrote, named by its path. Following a source map
// runs JavaScript; without a realm, none is followed.
Frame original_frame(Realm* realm, Frame frame);

// A script's name is a path or a URL. This turns a `file:` URL into its path.
std::string path_of_script(std::string_view script);
// Such as "lib/cache.js:14", relative to the current folder if it is below that.
std::string short_place(std::string_view file, int line);

}  // namespace bucle::engine
