#pragma once

#include <vector>

#include "engine/frames.h"

// The async functions of the user's program that still wait.
namespace bucle::engine {

// From now on each `await` is noted, which slows every promise.
void track_awaits(Realm& realm);

// For each line at which a function waits: that `await`, then the user's lines that led to it.
// A function that only waits for another of them is left out. Runs JavaScript.
std::vector<Frames> pending_awaits(Realm& realm);

}  // namespace bucle::engine
