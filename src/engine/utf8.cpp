#include "engine/utf8.h"

#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <cstdint>

namespace bucle::engine {
namespace {

constexpr std::size_t kAsciiBlock = 32;

// The fixed size and the local copy let the compiler use vector instructions.
template <typename Unit>
bool copy_if_ascii(const Unit* units, char* out) {
  Unit bits = 0;
  std::array<char, kAsciiBlock> block;
  for (std::size_t index = 0; index < kAsciiBlock; ++index) {
    bits |= units[index];
    block[index] = static_cast<char>(units[index]);
  }
  if (bits >= 0x80) return false;
  std::ranges::copy(block, out);
  return true;
}

template <typename Unit>
Utf8Progress encode_units(const Unit* units, std::size_t count, std::span<char> room) {
  std::size_t read = 0;
  std::size_t written = 0;
  while (read < count) {
    if (std::min(count - read, room.size() - written) >= kAsciiBlock &&
        copy_if_ascii(units + read, room.data() + written)) {
      read += kAsciiBlock;
      written += kAsciiBlock;
      continue;
    }
    for (const std::size_t end = std::min(count, read + kAsciiBlock); read < end;) {
      std::size_t next = read;
      UChar32 character = 0;
      U16_NEXT_OR_FFFD(units, next, count, character);
      if (room.size() - written < U8_LENGTH(character)) return {read, written};
      U8_APPEND_UNSAFE(room.data(), written, character);
      read = next;
    }
  }
  return {read, written};
}

}  // namespace

Utf8Progress write_utf8(v8::Isolate* isolate, v8::Local<v8::String> text, std::span<char> room) {
  const v8::String::ValueView view{isolate, text};
  return view.is_one_byte() ? encode_units(view.data8(), view.length(), room)
                            : encode_units(view.data16(), view.length(), room);
}

}  // namespace bucle::engine
