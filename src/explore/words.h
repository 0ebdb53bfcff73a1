#pragma once

#include <string>
#include <string_view>

#include "explore/plan.h"
#include "loop/schedule.h"

namespace bucle::explore {

// A choice's label in tokens.
std::string_view label_of(loop::Choice choice);

// Such as "the 2nd read at cache.js:14". `place` may be empty.
std::string noun_for(const Name& name, std::string_view place);
// Such as "the read at cache.js:14 finishes after the write at cache.js:31 takes effect".
std::string sentence_for(const Delay& delay, std::string_view place, std::string_view until_place);

}  // namespace bucle::explore
