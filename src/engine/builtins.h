#pragma once

#include <string>
#include <string_view>

#include "engine/realm.h"

namespace bucle::engine {

// A module of lib/ as a function of (exports, require, binding), from its code cache if it has one.
v8::MaybeLocal<v8::Function> compile_builtin(Realm& realm, std::string_view id);
// The code cache of the whole module, inner functions included.
std::string make_code_cache(Realm& realm, std::string_view id);

}  // namespace bucle::engine
