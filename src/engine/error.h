#pragma once

#include <expected>
#include <string>

#include "engine/v8.h"

namespace bucle::engine {

// A failure that a binding returns, and that JavaScript receives as an exception.
struct Error {
  enum Type { kError, kTypeError, kRangeError };
  Type type;
  std::string code;  // Such as "ERR_OUT_OF_RANGE", or empty.
  std::string message;
};

template <typename T = void>
using Result = std::expected<T, Error>;

inline std::unexpected<Error> fail(std::string code, std::string message,
                                   Error::Type type = Error::kError) {
  return std::unexpected{Error{type, std::move(code), std::move(message)}};
}

Value make_error(v8::Isolate* isolate, const Error& error);
void throw_error(v8::Isolate* isolate, const Error& error);

}  // namespace bucle::engine
