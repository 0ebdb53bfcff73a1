#pragma once

#include <span>

#include "engine/convert.h"
#include "engine/error.h"

// Strings from bytes. Each fails if the string would be longer than V8 allows.
namespace bucle::node {

using ConstBytes = std::span<const std::uint8_t>;

// Malformed sequences become U+FFFD.
engine::Result<Value> utf8_to_string(v8::Isolate* isolate, ConstBytes bytes);
engine::Result<Value> latin1_to_string(v8::Isolate* isolate, ConstBytes bytes);
// Drops each byte's high bit.
engine::Result<Value> ascii_to_string(v8::Isolate* isolate, ConstBytes bytes);
// Little-endian. An odd last byte is ignored.
engine::Result<Value> utf16_to_string(v8::Isolate* isolate, ConstBytes bytes);

}  // namespace bucle::node
