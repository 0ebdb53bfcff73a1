#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "loop/time.h"

namespace bucle::trace {

// Writes JSON from left to right. A tree of a million values would cost more than recording them.
class JsonWriter {
 public:
  // `contents` writes the members or the items.
  void object(const std::invocable auto& contents) { nest('{', contents, '}'); }
  void array(const std::invocable auto& contents) { nest('[', contents, ']'); }

  // `name` must need no escaping. The member's value is whatever is written next.
  JsonWriter& key(std::string_view name) {
    separate();
    ((text_ += '"') += name) += "\":";
    is_first_ = true;
    return *this;
  }

  void value(std::int64_t number);
  // In microseconds, to a tenth.
  void value(loop::Duration duration);
  // Bytes that are not UTF-8 are replaced.
  void value(std::string_view text);
  void fraction(double number);
  void raw(std::string_view json) {
    separate();
    text_ += json;
  }

  std::string take() { return std::move(text_); }

 private:
  void separate() {
    if (!std::exchange(is_first_, false)) text_ += ',';
  }

  void nest(char opening, const auto& contents, char closing) {
    separate();
    text_ += opening;
    is_first_ = true;
    contents();
    is_first_ = false;
    text_ += closing;
  }

  std::string text_;
  bool is_first_ = true;
};

}  // namespace bucle::trace
