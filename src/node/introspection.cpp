// What only the engine knows about a value: its true type and its hidden state.
#include <v8-debug.h>
#include <v8-external.h>
#include <v8-message.h>
#include <v8-promise.h>
#include <v8-proxy.h>

#include "engine/binding.h"

namespace bucle::node {
namespace {

using engine::bind;
using engine::Realm;

template <bool (v8::Value::*Check)() const>
bool is(Value value) {
  return ((*value)->*Check)();
}

#define BUCLE_CHECK(Type) (bind<is<&v8::Value::Is##Type>>("is" #Type))
const engine::BindingModule kTypes{
    "types", {BUCLE_CHECK(ArgumentsObject), BUCLE_CHECK(ArrayBuffer),
              BUCLE_CHECK(AsyncFunction),   BUCLE_CHECK(BigIntObject),
              BUCLE_CHECK(BooleanObject),   BUCLE_CHECK(Date),
              BUCLE_CHECK(External),        BUCLE_CHECK(GeneratorFunction),
              BUCLE_CHECK(GeneratorObject), BUCLE_CHECK(Map),
              BUCLE_CHECK(MapIterator),     BUCLE_CHECK(ModuleNamespaceObject),
              BUCLE_CHECK(NativeError),     BUCLE_CHECK(NumberObject),
              BUCLE_CHECK(Promise),         BUCLE_CHECK(Proxy),
              BUCLE_CHECK(RegExp),          BUCLE_CHECK(Set),
              BUCLE_CHECK(SetIterator),     BUCLE_CHECK(SharedArrayBuffer),
              BUCLE_CHECK(StringObject),    BUCLE_CHECK(SymbolObject),
              BUCLE_CHECK(WeakMap),         BUCLE_CHECK(WeakSet)}};
#undef BUCLE_CHECK

Value promise_details(Realm& realm, Local<v8::Promise> promise) {
  const int state = promise->State();
  if (state == v8::Promise::kPending) return make_array(realm, state);
  return make_array(realm, state, promise->Result());
}

MaybeValue proxy_details(Realm& realm, Value value, bool with_handler) {
  if (!value->IsProxy()) return {};
  const auto proxy = value.As<v8::Proxy>();
  if (!with_handler) return proxy->GetTarget();
  return make_array(realm, proxy->GetTarget(), proxy->GetHandler());
}

MaybeValue preview_entries(Realm& realm, Local<v8::Object> collection, bool with_kind) {
  bool are_pairs = false;
  Local<v8::Array> entries;
  if (!collection->PreviewEntries(&are_pairs).ToLocal(&entries)) return {};
  return with_kind ? make_array(realm, entries, are_pairs) : entries;
}

v8::MaybeLocal<v8::Array> non_index_keys(Realm& realm, Local<v8::Object> object,
                                         bool only_enumerable) {
  return object->GetPropertyNames(realm.context(), v8::KeyCollectionMode::kOwnOnly,
                                  only_enumerable ? v8::ONLY_ENUMERABLE : v8::ALL_PROPERTIES,
                                  v8::IndexFilter::kSkipIndices);
}

Value constructor_name(Local<v8::Object> object) { return object->GetConstructorName(); }

std::vector<engine::Record> call_sites(Realm& realm, std::int32_t count) {
  v8::Isolate* isolate = realm.isolate();
  const auto text = [&](Local<v8::String> name) {
    return name.IsEmpty() ? v8::String::Empty(isolate) : name;
  };
  const Local<v8::StackTrace> trace = v8::StackTrace::CurrentStackTrace(isolate, count);
  std::vector<engine::Record> sites;
  for (int index = 0; index < trace->GetFrameCount(); ++index) {
    const Local<v8::StackFrame> frame = trace->GetFrame(isolate, index);
    sites.push_back(engine::Record{realm}
                        .set("functionName", text(frame->GetFunctionName()))
                        .set("scriptId", std::to_string(frame->GetScriptId()))
                        .set("scriptName", text(frame->GetScriptName()))
                        .set("lineNumber", frame->GetLineNumber())
                        .set("columnNumber", frame->GetColumn())
                        .set("column", frame->GetColumn()));
  }
  return sites;
}

// The source line and the column of the top frame of a captured stack.
MaybeValue source_position(Realm& realm, Local<v8::Object> traced) {
  const Local<v8::Message> message = v8::Exception::CreateMessage(realm.isolate(), traced);
  Local<v8::String> line;
  if (!message->GetSourceLine(realm.context()).ToLocal(&line)) return {};
  return make_array(realm, line, message->GetStartColumn());
}

const engine::BindingModule kIntrospection{
    "introspection",
    {bind<promise_details>("getPromiseDetails"), bind<proxy_details>("getProxyDetails"),
     bind<preview_entries>("previewEntries"), bind<non_index_keys>("getOwnNonIndexProperties"),
     bind<constructor_name>("getConstructorName"), bind<call_sites>("callSites"),
     bind<source_position>("sourcePosition")}};

}  // namespace
}  // namespace bucle::node
