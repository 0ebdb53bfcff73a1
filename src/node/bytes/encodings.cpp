// Buffer's encodings. Each works on a range of a view, and ignores what lies past the view's end.
#include <cstring>

#include "engine/binding.h"
#include "engine/utf8.h"
#include "node/bytes/validity.h"
#include "node/bytes/view.h"

namespace bucle::node {
namespace {

using engine::bind;
using engine::Bytes;
using engine::Realm;
using Text = Local<v8::String>;
using View = Local<v8::ArrayBufferView>;

template <auto ToString>
engine::Result<Value> read(Realm& realm, View view, std::size_t start, std::size_t end) {
  return ToString(realm.isolate(), clamped(ViewReader{view}.bytes(), start, end));
}

template <auto Write>
double write(Realm& realm, Bytes bytes, Text text, std::size_t start, std::size_t end) {
  const Bytes room = clamped(bytes, start, end);
  return room.empty() ? 0 : static_cast<double>(Write(realm.isolate(), text, room));
}

std::span<char> as_chars(Bytes bytes) {
  return {reinterpret_cast<char*>(bytes.data()), bytes.size()};
}

std::size_t utf8(v8::Isolate* isolate, Text text, Bytes room) {
  return engine::write_utf8(isolate, text, as_chars(room)).bytes_written;
}

std::size_t latin1(v8::Isolate* isolate, Text text, Bytes room) {
  const std::size_t length = std::min<std::size_t>(text->Length(), room.size());
  text->WriteOneByteV2(isolate, 0, length, room.data());
  return length;
}

// Calls `use` with the string's code units, which are one or two bytes wide.
template <typename Use>
std::size_t with_units(v8::Isolate* isolate, Text text, Use use) {
  const v8::String::ValueView view{isolate, text};
  return view.is_one_byte() ? use(std::span{view.data8(), view.length()})
                            : use(std::span{view.data16(), view.length()});
}

std::size_t utf16(v8::Isolate* isolate, Text text, Bytes room) {
  const std::size_t length = std::min<std::size_t>(text->Length(), room.size() / 2);
  const std::size_t skew = reinterpret_cast<std::uintptr_t>(room.data()) % 2;
  if (skew == 0) {
    text->WriteV2(isolate, 0, length, reinterpret_cast<std::uint16_t*>(room.data()));
  } else if (length > 0) {
    const auto aligned = std::make_unique_for_overwrite<std::uint16_t[]>(length);
    text->WriteV2(isolate, 0, length, aligned.get());
    std::memcpy(room.data(), aligned.get(), length * 2);
  }
  return length * 2;
}

constexpr std::uint8_t kNoDigit = 0xff;

// Each character's value is its place in one of the alphabets.
consteval std::array<std::uint8_t, 256> digits(std::initializer_list<std::string_view> alphabets) {
  std::array<std::uint8_t, 256> values{};
  values.fill(kNoDigit);
  for (const std::string_view alphabet : alphabets) {
    for (std::size_t place = 0; place < alphabet.size(); ++place) values[alphabet[place]] = place;
  }
  return values;
}

constexpr auto kHexDigits = digits({"0123456789abcdef", "0123456789ABCDEF"});
constexpr auto kBase64Digits =
    digits({"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/",
            "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"});

// Stops at the first pair that is not two digits.
std::size_t hex(v8::Isolate* isolate, Text text, Bytes room) {
  return with_units(isolate, text, [room](auto units) {
    const std::size_t pairs = std::min(units.size() / 2, room.size());
    for (std::size_t at = 0; at < pairs; ++at) {
      const std::uint8_t high = kHexDigits[units[2 * at] & 0xff];
      const std::uint8_t low = kHexDigits[units[2 * at + 1] & 0xff];
      if ((high | low) == kNoDigit) return at;
      room[at] = high << 4 | low;
    }
    return pairs;
  });
}

// Takes both alphabets, skips other characters and stops at padding.
std::size_t base64(v8::Isolate* isolate, Text text, Bytes room) {
  return with_units(isolate, text, [room](auto units) {
    std::size_t written = 0;
    std::uint32_t bits = 0;
    int bit_count = 0;
    for (const std::uint8_t character : units) {
      if (kBase64Digits[character] == kNoDigit) {
        if (character == '=') break;
        continue;
      }
      bits = bits << 6 | kBase64Digits[character];
      bit_count += 6;
      if (bit_count < 8) continue;
      bit_count -= 8;
      room[written++] = bits >> bit_count;
      if (written == room.size()) break;
    }
    return written;
  });
}

double utf8_length(Realm& realm, Text text) {
  return static_cast<double>(text->Utf8LengthV2(realm.isolate()));
}

// Returns the bytes written, and leaves the number of code units that they hold in `units_read`.
double encode_into(Realm& realm, Text text, Bytes room, Bytes units_read) {
  const auto [units, written] = engine::write_utf8(realm.isolate(), text, as_chars(room));
  const auto count = static_cast<std::uint32_t>(units);
  if (units_read.size() == sizeof count) std::memcpy(units_read.data(), &count, sizeof count);
  return static_cast<double>(written);
}

template <auto Check>
bool check(View view) {
  return Check(ViewReader{view}.bytes());
}

const engine::BindingModule kEncodings{"encodings",
                                       {
                                           bind<read<utf8_to_string>>("readUtf8"),
                                           bind<read<latin1_to_string>>("readLatin1"),
                                           bind<read<ascii_to_string>>("readAscii"),
                                           bind<read<utf16_to_string>>("readUtf16"),
                                           bind<write<utf8>>("writeUtf8"),
                                           bind<write<latin1>>("writeLatin1"),
                                           bind<write<utf16>>("writeUtf16"),
                                           bind<write<hex>>("writeHex"),
                                           bind<write<base64>>("writeBase64"),
                                           bind<utf8_length>("utf8Length"),
                                           bind<encode_into>("encodeInto"),
                                           bind<check<is_ascii>>("isAscii"),
                                           bind<check<is_utf8>>("isUtf8"),
                                       }};

}  // namespace
}  // namespace bucle::node
