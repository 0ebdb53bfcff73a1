#pragma once

#include "engine/realm.h"

namespace bucle::engine {

// Gives a further context of the realm the promise hooks that the main one has, now and later.
void share_promise_hooks(Realm& realm, Local<v8::Context> context);

}  // namespace bucle::engine
