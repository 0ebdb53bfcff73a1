#pragma once

#include <v8-profiler.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/realm.h"

// V8's profilers, with their results in the formats that Chrome's DevTools opens.
namespace bucle::engine {

// A realm's sampling CPU profiler: `realm.state<CpuProfiles>()`. Several profiles may run at once.
class CpuProfiles {
 public:
  explicit CpuProfiles(Realm& realm) : profiler_{v8::CpuProfiler::New(realm.isolate())} {}
  ~CpuProfiles();
  CpuProfiles(const CpuProfiles&) = delete;
  CpuProfiles& operator=(const CpuProfiles&) = delete;

  // Empty if V8 will run no more at once. Only the first of several sets the interval.
  std::optional<std::uint32_t> start(std::optional<int> interval_microseconds = {});
  // The text of a .cpuprofile file.
  std::string stop(std::uint32_t id);

 private:
  v8::CpuProfiler* profiler_;
  std::vector<std::uint32_t> running_;
};

// Ends the sampling heap profile, and returns the text of a .heapprofile file.
std::string stop_heap_profile(v8::Isolate* isolate);
// The text of a .heapsnapshot file.
std::string take_heap_snapshot(v8::Isolate* isolate, bool with_internals, bool with_numbers);

}  // namespace bucle::engine
