#pragma once

#include <functional>

#include "explore/record.h"

namespace bucle::explore {

// Finds the run with the fewest and shortest delays that still has the outcome of `found`.
Result shrink(Result found, const std::function<Result(const Plan&)>& run);

}  // namespace bucle::explore
