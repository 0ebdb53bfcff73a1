#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <span>
#include <tuple>

#include "engine/convert.h"
#include "trace/log.h"

namespace bucle::trace {

// What the call stack says about the user's code.
struct Site {
  PlaceId line = kNone;  // The innermost line of the user's, or else of a package's.
  Function outermost;    // Likewise.
  // For a promise hook: `then`, `await` or the like, and the function and line that have it,
  // unless they are a built-in's.
  StringId reaction = 0;
  Function direct;
  bool by_engine = false;  // No function has it: it is a part of the running microtask.
};

// Finds one realm's lines and functions. Call it without the log's mutex.
class Sites {
 public:
  Sites(engine::Realm& realm, Log& log);
  ~Sites();
  Sites(const Sites&) = delete;
  Sites& operator=(const Sites&) = delete;

  Site here();
  // Nothing for a built-in.
  Function describe(Local<v8::Function> function);
  PlaceId place(const std::string& script, std::int32_t line, std::int32_t column);
  // Moves this realm's places to the sources that the user wrote, and reads those.
  void resolve();

 private:
  static void forget_stacks(v8::Isolate*, v8::GCType, v8::GCCallbackFlags, void* sites);
  std::optional<Site> read_stack();
  Function function_at(std::span<const Value> facts);
  StringId intern(Value text);

  engine::Realm& realm_;
  Log& log_;
  bool reading_ = false;
  boost::unordered_flat_map<std::uint64_t, Site> by_stack_;
  boost::unordered_flat_map<std::pair<int, int>, Function> functions_;
  std::map<std::tuple<std::string, std::int32_t, std::int32_t>, PlaceId> places_;
};

}  // namespace bucle::trace
