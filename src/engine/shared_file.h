#pragma once

#include <string>
#include <string_view>

#include "engine/image.h"

namespace bucle::engine {

// The path of a file that is installed with the binary, in share/bucle.
inline std::string shared_file(std::string_view name) {
  const std::string& binary = executable_path();
  return binary.substr(0, binary.rfind('/')) + "/../share/bucle/" + std::string{name};
}

}  // namespace bucle::engine
