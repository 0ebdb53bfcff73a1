#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/v8.h"
#include "io/port.h"
#include "loop/loop.h"

namespace bucle::engine {

enum class Threads {
  kBackground,  // V8 compiles and collects on threads of its own.
  kNone,        // It does all on the isolate's thread, so runs repeat and the process can fork.
};

// Once for the process, before the first realm. `flags` are V8's own, such as "--expose-gc".
void start_engine(const std::vector<std::string>& flags, Threads threads = Threads::kBackground);

// Sends V8's foreground tasks for `isolate` to `loop`, between its allocation and its disposal.
void connect_isolate(v8::Isolate* isolate, loop::Loop& loop, io::Port& port);
void disconnect_isolate(v8::Isolate* isolate);

}  // namespace bucle::engine
