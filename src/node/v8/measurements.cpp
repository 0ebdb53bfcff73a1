#include "node/v8/measurements.h"

#include <uv.h>
#include <v8-statistics.h>

#include "engine/profiles.h"

namespace bucle::node {
namespace {

using Field = std::pair<std::string, std::uint64_t>;

std::string to_json(std::initializer_list<Field> fields) {
  std::string text;
  for (const auto& [name, value] : fields) {
    text += (text.empty() ? "{\"" : ",\"") + name + "\":" + std::to_string(value);
  }
  return text + "}";
}

std::string cpu_usage() {
  uv_rusage_t usage{};
  uv_getrusage_thread(&usage);
  const auto microseconds = [](uv_timeval_t time) {
    return time.tv_sec * 1'000'000 + time.tv_usec;
  };
  return to_json(
      {{"user", microseconds(usage.ru_utime)}, {"system", microseconds(usage.ru_stime)}});
}

#define BUCLE_FIELD(name) Field(#name, heap.name())

std::string heap_statistics(v8::Isolate* isolate) {
  v8::HeapStatistics heap;
  isolate->GetHeapStatistics(&heap);
  return to_json({BUCLE_FIELD(total_heap_size), BUCLE_FIELD(total_heap_size_executable),
                  BUCLE_FIELD(total_physical_size), BUCLE_FIELD(total_available_size),
                  BUCLE_FIELD(used_heap_size), BUCLE_FIELD(heap_size_limit),
                  BUCLE_FIELD(malloced_memory), BUCLE_FIELD(peak_malloced_memory),
                  BUCLE_FIELD(does_zap_garbage), BUCLE_FIELD(number_of_native_contexts),
                  BUCLE_FIELD(number_of_detached_contexts), BUCLE_FIELD(total_global_handles_size),
                  BUCLE_FIELD(used_global_handles_size), BUCLE_FIELD(external_memory),
                  BUCLE_FIELD(total_allocated_bytes)});
}

std::string heap_spaces(v8::Isolate* isolate) {
  std::string text;
  for (std::size_t index = 0; index < isolate->NumberOfHeapSpaces(); ++index) {
    v8::HeapSpaceStatistics heap;
    isolate->GetHeapSpaceStatistics(&heap, index);
    const std::string sizes =
        to_json({BUCLE_FIELD(space_size), BUCLE_FIELD(space_used_size),
                 BUCLE_FIELD(space_available_size), BUCLE_FIELD(physical_space_size)});
    text += text.empty() ? "[" : ",";
    text += std::string{R"({"space_name":")"} + heap.space_name() + "\"," + sizes.substr(1);
  }
  return text + "]";
}

#undef BUCLE_FIELD

}  // namespace

std::string measure(engine::Realm& realm, std::string_view what, std::uint32_t argument) {
  v8::Isolate* isolate = realm.isolate();
  if (what == "cpuUsage") return cpu_usage();
  if (what == "heapStatistics") return heap_statistics(isolate);
  if (what == "heapSpaces") return heap_spaces(isolate);
  if (what == "heapSnapshot") {
    return engine::take_heap_snapshot(isolate, (argument & 1) != 0, (argument & 2) != 0);
  }
  if (what == "startCpuProfile") {
    const auto id = realm.state<engine::CpuProfiles>().start();
    return id ? std::to_string(*id) : "";
  }
  if (what == "stopCpuProfile") return realm.state<engine::CpuProfiles>().stop(argument);
  if (what == "startHeapProfile") {
    return isolate->GetHeapProfiler()->StartSamplingHeapProfiler() ? "started" : "";
  }
  return what == "stopHeapProfile" ? engine::stop_heap_profile(isolate) : "";
}

}  // namespace bucle::node
