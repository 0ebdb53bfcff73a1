#pragma once

#include <iterator>
#include <string_view>
#include <utility>

#include "loop/observer.h"

namespace bucle::loop {

// What tools call a phase.
constexpr std::string_view name_of(Phase phase) {
  constexpr std::string_view kNames[] = {
      "main",          "timers",   "pending",       "poll",       "check",           "close",
      "input",         "messages", "network",       "dom",        "scheduler",       "idle",
      "resize",        "scroll",   "media-queries", "animations", "frame-callbacks", "layout",
      "intersections", "paint"};
  static_assert(std::size(kNames) == std::to_underlying(Phase::kPaint) + 1);
  return kNames[std::to_underlying(phase)];
}

}  // namespace bucle::loop
