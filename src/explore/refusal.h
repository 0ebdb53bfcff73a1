#pragma once

#include <unistd.h>

#include <string>

#include "engine/output.h"
#include "engine/session.h"

namespace bucle::explore {

// Says why a search or a replay cannot be done, and returns the exit code for that.
inline int refuse(const std::string& reason) {
  engine::write_fully(STDERR_FILENO, "bucle: " + reason + "\n");
  return engine::kExitWrongCall;
}

}  // namespace bucle::explore
