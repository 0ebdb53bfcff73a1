#include "engine/wording.h"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>

namespace bucle::engine {
namespace {

// Takes the first character off `text`. Negative if it is not UTF-8.
UChar32 take(std::string_view& text) {
  const auto length = static_cast<std::int32_t>(std::min<std::size_t>(text.size(), U8_MAX_LENGTH));
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  std::int32_t taken = 0;
  UChar32 character = 0;
  U8_NEXT(bytes, taken, length, character);  // NOLINT: the macro is ICU's.
  text.remove_prefix(static_cast<std::size_t>(taken));
  return character;
}

std::size_t columns_of(UChar32 character) {
  if ((U_GET_GC_MASK(character) & (U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK)) != 0) return 0;
  const int width = u_getIntPropertyValue(character, UCHAR_EAST_ASIAN_WIDTH);
  return width == U_EA_WIDE || width == U_EA_FULLWIDTH ? 2 : 1;
}

bool is_plain_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char letter) { return letter >= ' ' && letter <= '~'; });
}

std::size_t length_of_color_code(std::string_view text) {
  if (!text.starts_with("\x1b[")) return 0;
  const std::size_t end = text.find_first_not_of("0123456789;", 2);
  return end != std::string_view::npos && text[end] == 'm' ? end + 1 : 0;
}

}  // namespace

std::string printable(std::string_view text) {
  if (is_plain_ascii(text)) return std::string{text};
  std::string safe;
  while (!text.empty()) {
    if (const std::size_t code = length_of_color_code(text)) {
      text.remove_prefix(code);
      continue;
    }
    const char* begin = text.data();
    const UChar32 character = take(text);
    if (character < 0) {
      safe += "\uFFFD";
    } else if (character == '\t') {
      safe += "  ";
    } else if (u_charType(character) == U_CONTROL_CHAR ||
               u_hasBinaryProperty(character, UCHAR_BIDI_CONTROL) != 0) {
      char escape[16];
      std::snprintf(escape, sizeof escape, character < 0x100 ? "\\x%02x" : "\\u%04x", character);
      safe += escape;
    } else {
      safe.append(begin, text.data());
    }
  }
  return safe;
}

std::size_t width_of(std::string_view text) {
  if (is_plain_ascii(text)) return text.size();
  std::size_t width = 0;
  while (!text.empty()) width += columns_of(take(text));
  return width;
}

std::vector<std::string> wrap(std::string_view text, std::size_t width) {
  std::vector<std::string> lines;
  do {
    std::string_view rest = text;
    std::size_t fits = 0;
    std::size_t last_space = 0;
    for (std::size_t used = 0; !rest.empty(); fits = text.size() - rest.size()) {
      const UChar32 character = take(rest);
      if (character == ' ' && fits > 0 && text[fits - 1] != ' ') last_space = fits;
      used += columns_of(character);
      if (used > width && fits > 0) break;
    }
    const bool at_space = fits < text.size() && last_space > 0;
    lines.emplace_back(text.substr(0, at_space ? last_space : fits));
    text.remove_prefix(at_space ? last_space + 1 : fits);
  } while (!text.empty());
  return lines;
}

}  // namespace bucle::engine
