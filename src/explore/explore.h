#pragma once

#include <string>
#include <vector>

#include "engine/session.h"

namespace bucle::explore {

// `bucle explore`. Call it before the engine has started. Returns the exit code.
int explore(engine::Host host, const engine::Launch& launch, std::vector<std::string> v8_flags);

// Runs the order that `token` names, watched by `tools`. It starts the engine itself.
int replay(const std::string& token, engine::Host host, const engine::Launch& launch,
           std::vector<std::string> v8_flags, std::vector<engine::Tool*> tools);

}  // namespace bucle::explore
