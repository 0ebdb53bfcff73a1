#pragma once

#include <openssl/types.h>

#include <expected>
#include <memory>
#include <string>
#include <string_view>

namespace bucle::protocol {

template <auto Free>
struct FreeWith {
  void operator()(auto* pointer) const { Free(pointer); }
};
template <typename T, auto Free>
using Owned = std::unique_ptr<T, FreeWith<Free>>;

struct TlsError {
  std::string message;
  // OpenSSL's words, such as "SSL routines" and "no shared cipher". Empty if it gave none.
  std::string library;
  std::string reason;
};

template <typename T = void>
using OrTlsError = std::expected<T, TlsError>;

// Empties the thread's queue of errors and returns the oldest, or `fallback` if there was none.
TlsError take_openssl_error(std::string_view fallback);

inline std::string text_or_empty(const char* text) { return text != nullptr ? text : ""; }

inline const unsigned char* bytes_in(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

inline std::string_view text_of(const unsigned char* bytes, std::size_t size) {
  return {reinterpret_cast<const char*>(bytes), size};
}

// What one of OpenSSL's `i2d` functions makes of `object`.
template <typename T>
std::string encode_der(int (*encode)(const T*, unsigned char**), const T* object) {
  std::string der(std::max(encode(object, nullptr), 0), '\0');
  auto* out = reinterpret_cast<unsigned char*>(der.data());
  if (!der.empty()) encode(object, &out);
  return der;
}

}  // namespace bucle::protocol
