#include "node/bytes/text.h"

#include <algorithm>
#include <cstring>
#include <memory>

#include "node/bytes/validity.h"

namespace bucle::node {
namespace {

constexpr std::size_t kMaxLength = v8::String::kMaxLength;

std::unexpected<engine::Error> too_long() {
  return engine::fail("ERR_STRING_TOO_LONG",
                      "Cannot create a string longer than 0x1fffffe8 characters");
}

engine::Result<Value> made(v8::MaybeLocal<v8::String> string) {
  if (string.IsEmpty()) return too_long();
  return string.ToLocalChecked();
}

}  // namespace

engine::Result<Value> utf8_to_string(v8::Isolate* isolate, ConstBytes bytes) {
  if (bytes.size() > kMaxLength) return too_long();
  if (is_ascii(bytes)) return latin1_to_string(isolate, bytes);
  return made(v8::String::NewFromUtf8(isolate, reinterpret_cast<const char*>(bytes.data()),
                                      v8::NewStringType::kNormal, static_cast<int>(bytes.size())));
}

engine::Result<Value> latin1_to_string(v8::Isolate* isolate, ConstBytes bytes) {
  if (bytes.size() > kMaxLength) return too_long();
  return made(v8::String::NewFromOneByte(isolate, bytes.data(), v8::NewStringType::kNormal,
                                         static_cast<int>(bytes.size())));
}

engine::Result<Value> ascii_to_string(v8::Isolate* isolate, ConstBytes bytes) {
  if (bytes.size() > kMaxLength || is_ascii(bytes)) return latin1_to_string(isolate, bytes);
  const auto low = std::make_unique_for_overwrite<std::uint8_t[]>(bytes.size());
  std::ranges::transform(bytes, low.get(), [](std::uint8_t byte) { return byte & 0x7f; });
  return latin1_to_string(isolate, {low.get(), bytes.size()});
}

engine::Result<Value> utf16_to_string(v8::Isolate* isolate, ConstBytes bytes) {
  const std::size_t length = bytes.size() / 2;
  if (length > kMaxLength) return too_long();
  if (length == 0) return v8::String::Empty(isolate);
  const auto* units = reinterpret_cast<const std::uint16_t*>(bytes.data());
  std::unique_ptr<std::uint16_t[]> aligned;
  if (reinterpret_cast<std::uintptr_t>(units) % 2 != 0) {
    aligned = std::make_unique_for_overwrite<std::uint16_t[]>(length);
    std::memcpy(aligned.get(), bytes.data(), length * 2);
    units = aligned.get();
  }
  return made(v8::String::NewFromTwoByte(isolate, units, v8::NewStringType::kNormal,
                                         static_cast<int>(length)));
}

}  // namespace bucle::node
