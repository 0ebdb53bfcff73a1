#pragma once

#include <string>
#include <string_view>

#include "doctor/finding.h"

// A finding in words.
namespace bucle::doctor {

std::string_view name_of(Kind kind);
// What happened.
std::string message_of(const Finding& finding);
// What to do about it.
std::string advice_for(const Finding& finding);
// Such as "0.4 ms", "312 ms" or "3.0 s".
std::string in_words(loop::Duration duration);

}  // namespace bucle::doctor
