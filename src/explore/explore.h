#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/session.h"

namespace bucle::explore {

// `bucle explore`. Call it before the engine has started. Returns the exit code.
int explore(engine::Host host, const engine::Launch& launch, std::vector<std::string> v8_flags);

// Runs the order that `token` names, watched by `tools`. It starts the engine itself.
int replay(const std::string& token, engine::Host host, const engine::Launch& launch,
           std::vector<std::string> v8_flags, std::vector<engine::Tool*> tools);

// If `--replay` names an order other than the natural one, runs the natural one in a process of its
// own, confined like a run of a search, and returns what `report` says there. Otherwise, or if that
// run fails to finish, nothing. Call it before the engine has started.
std::string run_natural_order(engine::Host host, const engine::Launch& launch,
                              std::vector<std::string> v8_flags, engine::Tool& tool,
                              const std::function<std::string(int exit_code)>& report);

}  // namespace bucle::explore
