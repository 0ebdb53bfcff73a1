#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/session.h"

namespace bucle::trace {

// Starts the engine, runs the program watched by `tools`, and returns its exit code.
using Runner = std::function<int(std::vector<engine::Tool*> tools)>;
// Runs the natural order that a replay departs from in a process of its own, watched by `tool`,
// and returns what `report` makes of its exit code there. Empty if there is nothing to compare.
using Comparer =
    std::function<std::string(engine::Tool& tool, const std::function<std::string(int)>& report)>;

// `bucle trace`. Returns the exit code.
int trace(const engine::Launch& launch, const Runner& run, const Comparer& compare);

}  // namespace bucle::trace
