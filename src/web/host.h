#pragma once

#include <string_view>

#include "engine/realm.h"
#include "engine/session.h"
#include "loop/web_loop.h"

namespace bucle::web {

// Whether the command line asks for this host.
bool is_wanted(const engine::Launch& launch);

// Runs the session's program as a page.
int run(engine::Session& session);

// The life of a page or a worker on this thread. `entry` is the module of lib/ whose `start`
// function begins it, and `name` is for tools. Returns the exit code.
int run_thread(engine::Realm& realm, loop::WebLoop& loop, std::string_view entry,
               std::string_view name, std::initializer_list<Value> args = {});

// The loop of the page or worker on this thread.
loop::WebLoop& current_loop();

}  // namespace bucle::web
