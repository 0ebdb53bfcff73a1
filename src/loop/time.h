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
constexpr Duration from_ms(double ms) { return Duration{static_cast<std::int64_t>(ms * 1e6)}; }

}  // namespace bucle::loop
