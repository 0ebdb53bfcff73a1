#pragma once

#include <string>
#include <string_view>
#include <vector>

// A program's text, made safe for a terminal and measured in its columns.
namespace bucle::trace {

// Drops colour codes, and spells out every other character that a terminal would obey.
std::string printable(std::string_view text);
// These two take printable text.
std::size_t width_of(std::string_view text);
// At least one line, each at most `width` wide, broken after a space where there is one.
std::vector<std::string> wrap(std::string_view text, std::size_t width);

}  // namespace bucle::trace
