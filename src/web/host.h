#pragma once

#include <string>
#include <string_view>

#include "engine/realm.h"
#include "engine/session.h"
#include "loop/web_loop.h"

namespace bucle::web {

// Whether the command line asks for this host.
bool is_wanted(const engine::Launch& launch);

// Runs the session's program as a page.
int run(engine::Session& session);

// The life of one page on this thread, in a realm that started from the "web" image. `file` is an
// HTML file, or a script for a blank page. `preload`, if given, is a module of lib/ whose `preload`
// function runs once the window is ready and before the first byte is parsed. `name` is for tools.
// Returns the exit code.
int run_page(engine::Realm& realm, loop::WebLoop& loop, const std::string& file,
             std::string_view name, std::string_view preload = {});

// The same for any script that runs on a `WebLoop`: `entry` is the module of lib/ whose `start`
// function begins it.
int run_thread(engine::Realm& realm, loop::WebLoop& loop, std::string_view entry,
               std::string_view name, std::initializer_list<Value> args = {});

// The loop of the page or worker on this thread.
loop::WebLoop& current_loop();

}  // namespace bucle::web
