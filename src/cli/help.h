#pragma once

#include <string>
#include <string_view>

namespace bucle::cli {

// What `--help` prints for a command. The plain command is "run".
std::string help_for(std::string_view command);

}  // namespace bucle::cli
