#pragma once

#include <v8-primitive.h>

#include <cstddef>
#include <span>

namespace bucle::engine {

struct Utf8Progress {
  std::size_t units_read = 0;
  std::size_t bytes_written = 0;
};

// Writes as many whole characters as fit. A lone surrogate becomes U+FFFD. V8's own writer slows
// to a character at a time for a text with any that is not ASCII, as most pages have.
Utf8Progress write_utf8(v8::Isolate* isolate, v8::Local<v8::String> text, std::span<char> room);

}  // namespace bucle::engine
