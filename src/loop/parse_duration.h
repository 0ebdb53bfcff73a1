#pragma once

#include <optional>
#include <string_view>

#include "loop/time.h"

namespace bucle::loop {

// Reads a number and a unit (ms, s, m, h or d), such as "1.5s", of up to a hundred years.
std::optional<Duration> parse_duration(std::string_view text);

}  // namespace bucle::loop
