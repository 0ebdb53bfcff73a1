#pragma once

#include "trace/trace.h"

namespace bucle::doctor {

// `bucle doctor`. Prints the report, and returns the command's exit code.
int examine(const engine::Launch& launch, const trace::Runner& run);

}  // namespace bucle::doctor
