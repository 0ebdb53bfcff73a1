#pragma once

#include <string>
#include <string_view>
#include <vector>

// For the reports that tools write.
namespace bucle::engine {

// Such as "1 run" or "3 runs".
inline std::string count_of(std::size_t count, const std::string& thing) {
  return std::to_string(count) + ' ' + thing + (count == 1 ? "" : "s");
}

// Drops colour codes, and spells out every other character that a terminal would obey.
std::string printable(std::string_view text);
// These two take printable text.
std::size_t width_of(std::string_view text);
// At least one line, each at most `width` wide, broken after a space where there is one.
std::vector<std::string> wrap(std::string_view text, std::size_t width);

}  // namespace bucle::engine
