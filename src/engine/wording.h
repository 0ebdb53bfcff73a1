#pragma once

#include <string>
#include <string_view>

// For the reports that tools write.
namespace bucle::engine {

// Such as "1 run" or "3 runs".
inline std::string count_of(std::size_t count, const std::string& thing) {
  return std::to_string(count) + ' ' + thing + (count == 1 ? "" : "s");
}

// A program's text must not be able to steer the terminal.
inline std::string printable(std::string_view text) {
  std::string shown;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    // U+0080 to U+009F are controls too.
    const bool is_wide_control =
        byte == 0xC2 && at + 1 < text.size() && (text[at + 1] & 0xE0) == 0x80;
    if (is_wide_control) ++at;
    shown += is_wide_control || (byte < ' ' && byte != '\t') || byte == 127 ? '?' : text[at];
  }
  return shown;
}

}  // namespace bucle::engine
