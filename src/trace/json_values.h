#pragma once

#include <nlohmann/json.hpp>

#include "loop/time.h"

namespace bucle::trace {

using Json = nlohmann::ordered_json;

// A program may print bytes that are not UTF-8.
inline std::string text_of(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

// To a tenth, and whole numbers without a fraction, to keep the file small.
inline Json micros(loop::Duration duration) {
  const std::int64_t tenths = duration.count() / 100;
  return tenths % 10 == 0 ? Json(tenths / 10) : Json(static_cast<double>(tenths) / 10);
}

}  // namespace bucle::trace
