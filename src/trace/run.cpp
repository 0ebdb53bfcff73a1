#include "trace/run.h"

#include <utility>

namespace bucle::trace {

std::string Run::describe(PlaceId place) const {
  if (place == kNone) return "";
  return sources[places[place].source].name + ':' + std::to_string(places[place].line);
}

std::string Run::title(const Step& step) const {
  if (step.name != 0) return strings[step.name];
  if (step.kind == loop::StepKind::kScript) return "(start)";
  return step.place != kNone ? "(anonymous)" : "";
}

std::string_view name_of(loop::StepKind kind) {
  static constexpr std::string_view kNames[] = {"script", "timer", "immediate", "tick", "microtask",
                                                "io",     "event", "frame",     "idle", "message"};
  static_assert(std::size(kNames) == std::to_underlying(loop::StepKind::kMessage) + 1);
  return kNames[std::to_underlying(kind)];
}

}  // namespace bucle::trace
