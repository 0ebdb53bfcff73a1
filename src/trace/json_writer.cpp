#include "trace/json_writer.h"

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>

namespace bucle::trace {
namespace {

bool needs_no_escape(char letter) {
  return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
}

}  // namespace

void JsonWriter::value(std::int64_t number) {
  char digits[24];
  raw({digits, std::to_chars(std::begin(digits), std::end(digits), number).ptr});
}

void JsonWriter::fraction(double number) {
  char digits[32];
  raw({digits, std::to_chars(std::begin(digits), std::end(digits), number).ptr});
}

void JsonWriter::value(loop::Duration duration) {
  const std::int64_t tenths = std::max<std::int64_t>(duration.count() / 100, 0);
  value(tenths / 10);
  if (tenths % 10 != 0) (text_ += '.') += static_cast<char>('0' + tenths % 10);
}

void JsonWriter::value(std::string_view text) {
  using Json = nlohmann::json;
  if (!std::ranges::all_of(text, needs_no_escape)) {
    return raw(Json(text).dump(-1, ' ', false, Json::error_handler_t::replace));
  }
  raw("\"");
  (text_ += text) += '"';
}

}  // namespace bucle::trace
