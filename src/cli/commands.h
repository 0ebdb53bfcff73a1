#pragma once

#include <string>
#include <vector>

#include "engine/session.h"

namespace bucle::cli {

// Does what the command line `words` asks, and ends the process. `extra` also watches the program.
[[noreturn]] void run(const std::vector<std::string>& words, engine::Tool* extra = nullptr);

}  // namespace bucle::cli
