#pragma once

#include <string_view>

#include "loop/completion.h"

namespace bucle::io {

// Blocking work for the pool. Both actions are destroyed on the loop's thread, and never before
// `work` has returned, so `done` may own what `work` uses.
struct Job {
  std::string_view label;  // A literal that names the operation for tools, such as "fs.open".
  loop::Action work;       // Runs on a pool thread. Touches neither the loop nor the engine.
  loop::Action done;       // Runs as a step of a later poll phase.
  std::string_view resource_type = "FSReqCallback";  // For `process.getActiveResourcesInfo()`.
};

}  // namespace bucle::io
