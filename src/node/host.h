#pragma once

#include <string>
#include <string_view>

#include "engine/realm.h"
#include "engine/session.h"
#include "loop/node_loop.h"

namespace bucle::node {

// Runs the session's program as Node's main thread would. `host` names the image, and its entry in
// lib/hosts.
int run(engine::Session& session, const std::string& host = "node");

// The life of one Node thread, main or worker: its entry, the loop, `beforeExit` and `exit`.
// `entry` is the module of lib/ whose `start` function runs the program. Returns the exit code.
int run_thread(engine::Realm& realm, loop::NodeLoop& loop, std::string_view entry,
               std::string_view name);

}  // namespace bucle::node
