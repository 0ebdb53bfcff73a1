#pragma once

#include <cstdint>
#include <span>

namespace bucle::node {

bool is_ascii(std::span<const std::uint8_t> bytes);
bool is_utf8(std::span<const std::uint8_t> bytes);

}  // namespace bucle::node
