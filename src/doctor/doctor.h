#pragma once

#include <functional>

#include "engine/session.h"

namespace bucle::doctor {

// `bucle doctor`. `run` runs the program once under the given tool and returns its exit code.
// Prints the report, and returns the command's exit code.
int examine(const engine::Launch& launch, const std::function<int(engine::Tool&)>& run);

}  // namespace bucle::doctor
