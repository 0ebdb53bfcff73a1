#pragma once

#include <string>
#include <string_view>

#include "engine/realm.h"

namespace bucle::node {

// Takes one of the measurements that lib/internal/v8/measurements.ts lists, on the realm's thread.
// It runs no JavaScript, so it may interrupt some. A profile that cannot start gives no text.
std::string measure(engine::Realm& realm, std::string_view what, std::uint32_t argument);

}  // namespace bucle::node
