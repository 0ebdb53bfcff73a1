#pragma once

#include <chrono>
#include <cstdint>

namespace bucle::loop {

using Duration = std::chrono::nanoseconds;
// A moment is the time since its clock's origin, the start of the program.
using Time = Duration;
using std::chrono::microseconds;
using std::chrono::milliseconds;

inline constexpr Time kNever = Time::max();

constexpr std::int64_t whole_ms(Duration duration) { return duration / milliseconds{1}; }
constexpr double to_ms(Duration duration) { return static_cast<double>(duration.count()) / 1e6; }
// A longer span counts as this long, so that adding it to the present cannot overflow.
inline constexpr double kCenturyMs = 100 * 365 * 24 * 3600e3;
constexpr Duration from_ms(double ms) {
  return Duration{static_cast<std::int64_t>((ms < kCenturyMs ? ms : kCenturyMs) * 1e6)};
}

}  // namespace bucle::loop
