// The heap and the engine's settings, for `node:v8`.
#include <v8-initialization.h>
#include <v8-profiler.h>
#include <v8-script.h>
#include <v8-statistics.h>

#include "engine/binding.h"
#include "node/byte_strings.h"
#include "node/v8/measurements.h"

namespace bucle::node {
namespace {

using engine::bind;
using engine::Realm;

Local<v8::Uint8Array> measure_here(Realm& realm, const std::string& what, std::uint32_t argument) {
  return bytes_to_js(realm, measure(realm, what, argument));
}

engine::Record code_statistics(Realm& realm) {
  v8::HeapCodeStatistics code;
  realm.isolate()->GetHeapCodeAndMetadataStatistics(&code);
  return engine::Record{realm}
      .set("code_and_metadata_size", code.code_and_metadata_size())
      .set("bytecode_and_metadata_size", code.bytecode_and_metadata_size())
      .set("external_script_source_size", code.external_script_source_size())
      .set("cpu_profiler_metadata_size", code.cpu_profiler_metadata_size());
}

// The objects that survive a full collection and inherit from `prototype`.
std::vector<Value> heirs_of(Realm& realm, Local<v8::Object> prototype) {
  struct Inherits final : v8::QueryObjectPredicate {
    Local<v8::Object> wanted;

    bool Filter(Local<v8::Object> object) override {
      for (Value link = object; link->IsObject() && !link->IsProxy();) {
        link = link.As<v8::Object>()->GetPrototypeV2();
        if (link == wanted) return true;
      }
      return false;
    }
  } inherits;
  inherits.wanted = prototype;
  std::vector<v8::Global<v8::Object>> found;
  realm.isolate()->GetHeapProfiler()->QueryObjects(realm.context(), &inherits, &found);
  std::vector<Value> heirs;
  heirs.reserve(found.size());
  for (const auto& object : found) heirs.push_back(object.Get(realm.isolate()));
  return heirs;
}

void set_flags(const std::string& flags) { v8::V8::SetFlagsFromString(flags.data(), flags.size()); }
std::uint32_t version_tag() { return v8::ScriptCompiler::CachedDataVersionTag(); }
bool is_one_byte(Local<v8::String> text) { return text->IsOneByte(); }

const engine::BindingModule kHeap{
    "heap",
    {bind<measure_here>("measure"), bind<code_statistics>("codeStatistics"),
     bind<heirs_of>("heirsOf"), bind<set_flags>("setFlags"), bind<version_tag>("versionTag"),
     bind<is_one_byte>("isOneByte")}};

}  // namespace
}  // namespace bucle::node
