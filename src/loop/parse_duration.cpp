#include "loop/parse_duration.h"

#include <charconv>
#include <utility>

namespace bucle::loop {

std::optional<Duration> parse_duration(std::string_view text) {
  constexpr std::pair<std::string_view, double> kUnits[] = {
      {"ms", 1}, {"s", 1e3}, {"m", 60e3}, {"h", 3600e3}, {"d", 86400e3}};
  double count = -1;
  const char* end = text.data() + text.size();
  const std::string_view unit{
      std::from_chars(text.data(), end, count, std::chars_format::fixed).ptr, end};
  for (const auto& [name, ms] : kUnits) {
    if (unit == name && count >= 0 && count * ms <= kCenturyMs) return from_ms(count * ms);
  }
  return {};
}

}  // namespace bucle::loop
