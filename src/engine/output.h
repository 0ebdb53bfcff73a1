#pragma once

#include <string_view>

namespace bucle::engine {

// Writes all of `bytes`, waiting for a slow reader if need be. Returns zero or a negative errno.
int write_fully(int fd, std::string_view bytes);

}  // namespace bucle::engine
