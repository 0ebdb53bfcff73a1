#include "engine/profiles.h"

#include <cstdio>

#include "engine/convert.h"

namespace bucle::engine {
namespace {

// Profiles nest as deeply as the program's stack, so they are written straight to text.
class Json {
 public:
  Json& raw(std::string_view text) {
    text_ += text;
    return *this;
  }
  Json& number(std::int64_t value) { return raw(std::to_string(value)); }

  Json& quoted(std::string_view text) {
    text_ += '"';
    for (const char letter : text) {
      if (letter == '"' || letter == '\\' || static_cast<unsigned char>(letter) < ' ') {
        char escape[8];
        std::snprintf(escape, sizeof escape, "\\u%04x", letter);
        text_ += escape;
      } else {
        text_ += letter;
      }
    }
    return raw("\"");
  }

  // `write(index)` adds each item.
  template <typename Write>
  Json& list(std::size_t count, Write write) {
    raw("[");
    for (std::size_t index = 0; index < count; ++index) {
      if (index > 0) raw(",");
      write(static_cast<int>(index));
    }
    return raw("]");
  }

  // V8 counts lines and columns from one, and DevTools from zero. It wants URLs, too.
  Json& call_frame(std::string_view name, int script, const std::string& file, int line,
                   int column) {
    raw(R"("callFrame":{"functionName":)").quoted(name);
    raw(R"(,"scriptId":)").quoted(std::to_string(script));
    raw(R"(,"url":)").quoted(file.starts_with('/') ? "file://" + file : file);
    raw(R"(,"lineNumber":)").number(line - 1);
    return raw(R"(,"columnNumber":)").number(column - 1).raw("}");
  }

  std::string take() { return std::move(text_); }

 private:
  std::string text_;
};

void write_node(Json& json, const v8::CpuProfileNode& node) {
  json.raw(R"({"id":)").number(node.GetNodeId()).raw(",");
  json.call_frame(node.GetFunctionNameStr(), node.GetScriptId(), node.GetScriptResourceNameStr(),
                  node.GetLineNumber(), node.GetColumnNumber());
  json.raw(R"(,"hitCount":)").number(node.GetHitCount()).raw(R"(,"children":)");
  json.list(node.GetChildrenCount(), [&](int at) { json.number(node.GetChild(at)->GetNodeId()); });
  std::vector<v8::CpuProfileNode::LineTick> ticks(node.GetHitLineCount());
  if (!ticks.empty() && node.GetLineTicks(ticks.data(), ticks.size())) {
    json.raw(R"(,"positionTicks":)").list(ticks.size(), [&](int at) {
      json.raw(R"({"line":)").number(ticks[at].line);
      json.raw(R"(,"ticks":)").number(ticks[at].hit_count).raw("}");
    });
  }
  json.raw("}");
}

void write_node(Json& json, v8::Isolate* isolate, const v8::AllocationProfile::Node& node) {
  std::size_t size = 0;
  for (const auto& allocation : node.allocations) size += allocation.size * allocation.count;
  json.raw(R"({"id":)").number(node.node_id).raw(R"(,"selfSize":)").number(size).raw(",");
  json.call_frame(to_utf8(isolate, node.name), node.script_id, to_utf8(isolate, node.script_name),
                  node.line_number, node.column_number);
  json.raw(R"(,"children":)");
  json.list(node.children.size(), [&](int at) { write_node(json, isolate, *node.children[at]); });
  json.raw("}");
}

}  // namespace

CpuProfiles::~CpuProfiles() {
  // Disposing of a profiler that is still sampling frees it under its own thread.
  for (const std::uint32_t id : running_) profiler_->Stop(id)->Delete();
  profiler_->Dispose();
}

std::optional<std::uint32_t> CpuProfiles::start(std::optional<int> interval_microseconds) {
  if (running_.empty() && interval_microseconds)
    profiler_->SetSamplingInterval(*interval_microseconds);
  const v8::CpuProfilingResult result = profiler_->Start(v8::CpuProfilingOptions{});
  if (result.status != v8::CpuProfilingStatus::kStarted) return {};
  running_.push_back(result.id);
  return result.id;
}

std::string CpuProfiles::stop(std::uint32_t id) {
  if (std::erase(running_, id) == 0) return {};
  v8::CpuProfile* profile = profiler_->Stop(id);
  std::vector<const v8::CpuProfileNode*> nodes{profile->GetTopDownRoot()};
  for (std::size_t at = 0; at < nodes.size(); ++at) {
    for (int child = 0; child < nodes[at]->GetChildrenCount(); ++child) {
      nodes.push_back(nodes[at]->GetChild(child));
    }
  }
  Json json;
  json.raw(R"({"nodes":)").list(nodes.size(), [&](int at) { write_node(json, *nodes[at]); });
  json.raw(R"(,"startTime":)").number(profile->GetStartTime());
  json.raw(R"(,"endTime":)").number(profile->GetEndTime());
  json.raw(R"(,"samples":)").list(profile->GetSamplesCount(), [&](int at) {
    json.number(profile->GetSample(at)->GetNodeId());
  });
  std::int64_t previous = profile->GetStartTime();
  json.raw(R"(,"timeDeltas":)").list(profile->GetSamplesCount(), [&](int at) {
    const std::int64_t time = profile->GetSampleTimestamp(at);
    json.number(time - std::exchange(previous, time));
  });
  profile->Delete();
  return json.raw("}").take();
}

std::string stop_heap_profile(v8::Isolate* isolate) {
  const std::unique_ptr<v8::AllocationProfile> profile{
      isolate->GetHeapProfiler()->GetAllocationProfile()};
  if (!profile) return {};
  Json json;
  write_node(json.raw(R"({"head":)"), isolate, *profile->GetRootNode());
  const auto& samples = profile->GetSamples();
  json.raw(R"(,"samples":)").list(samples.size(), [&](int at) {
    json.raw(R"({"size":)").number(samples[at].size * samples[at].count);
    json.raw(R"(,"nodeId":)").number(samples[at].node_id);
    json.raw(R"(,"ordinal":)").number(samples[at].sample_id).raw("}");
  });
  isolate->GetHeapProfiler()->StopSamplingHeapProfiler();
  return json.raw("}").take();
}

std::string take_heap_snapshot(v8::Isolate* isolate, bool with_internals, bool with_numbers) {
  struct Collector final : v8::OutputStream {
    std::string text;
    int GetChunkSize() override { return 1 << 16; }
    void EndOfStream() override {}
    WriteResult WriteAsciiChunk(char* data, int size) override {
      text.append(data, size);
      return kContinue;
    }
  } collector;
  using Profiler = v8::HeapProfiler;
  Profiler::HeapSnapshotOptions options;
  if (with_internals) options.snapshot_mode = Profiler::HeapSnapshotMode::kExposeInternals;
  if (with_numbers) options.numerics_mode = Profiler::NumericsMode::kExposeNumericValues;
  const v8::HeapSnapshot* snapshot = isolate->GetHeapProfiler()->TakeHeapSnapshot(options);
  snapshot->Serialize(&collector);
  const_cast<v8::HeapSnapshot*>(snapshot)->Delete();
  return std::move(collector.text);
}

}  // namespace bucle::engine
