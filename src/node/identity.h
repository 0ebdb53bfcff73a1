#pragma once

#include <string_view>

namespace bucle::node {

// The Node release whose behaviour bucle follows. Packages choose their code paths by it.
inline constexpr std::string_view kNodeVersion = "26.10.0";

std::string_view bucle_version();

}  // namespace bucle::node
