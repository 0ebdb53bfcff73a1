// Classic scripts and function bodies, for every host. A context other than the realm's own is
// named by any object that was made in it.
#include <v8-script.h>

#include "engine/binding.h"
#include "engine/origin.h"

namespace bucle::engine {
namespace {

using v8::ScriptCompiler;
using ContextMember = std::optional<Local<v8::Object>>;

struct Script : Resource {
  v8::Global<v8::UnboundScript> code;
};

Local<v8::Context> context_of(Realm& realm, ContextMember member) {
  if (!member) return realm.context();
  return (*member)->GetCreationContext(realm.isolate()).FromMaybe(realm.context());
}

// A source with the code cache that the program offered for it, if any.
class Compilation {
 public:
  Compilation(Local<v8::String> text, const Origin& origin, std::optional<Bytes> cache)
      : source{text, origin.for_engine(),
               cache
                   ? new ScriptCompiler::CachedData{cache->data(), static_cast<int>(cache->size())}
                   : nullptr},
        options{cache ? ScriptCompiler::kConsumeCodeCache : ScriptCompiler::kNoCompileOptions} {}

  bool cache_rejected() const {
    return source.GetCachedData() != nullptr && source.GetCachedData()->rejected;
  }

  ScriptCompiler::Source source;
  ScriptCompiler::CompileOptions options;
};

Value take_cache(Realm& realm, ScriptCompiler::CachedData* made) {
  const std::unique_ptr<ScriptCompiler::CachedData> cache{made};
  if (!cache) return copy_to_js(realm.isolate(), {});
  return copy_to_js(realm.isolate(), {cache->data, static_cast<std::size_t>(cache->length)});
}

MaybeValue compile_script(Realm& realm, Local<v8::String> text, const Origin& origin,
                          std::optional<Bytes> cache) {
  Compilation job{text, origin, cache};
  Local<v8::UnboundScript> code;
  if (!ScriptCompiler::CompileUnboundScript(realm.isolate(), &job.source, job.options)
           .ToLocal(&code)) {
    return {};
  }
  auto script = std::make_unique<Script>();
  script->code.Reset(realm.isolate(), code);
  return make_array(realm, std::move(script), code->GetSourceMappingURL(), job.cache_rejected());
}

MaybeValue run_script(Realm& realm, Script& script, ContextMember member) {
  const Local<v8::Context> context = context_of(realm, member);
  const v8::Context::Scope entered{context};
  return script.code.Get(realm.isolate())->BindToCurrentContext()->Run(context);
}

MaybeValue compile_function(Realm& realm, Local<v8::String> text, const Origin& origin,
                            std::vector<Local<v8::String>> parameters, std::optional<Bytes> cache,
                            ContextMember member,
                            std::optional<std::vector<Local<v8::Object>>> scopes, bool make_cache) {
  if (!scopes) scopes.emplace();
  Compilation job{text, origin, cache};
  Local<v8::Function> function;
  if (!ScriptCompiler::CompileFunction(context_of(realm, member), &job.source, parameters.size(),
                                       parameters.data(), scopes->size(), scopes->data(),
                                       job.options)
           .ToLocal(&function)) {
    return {};
  }
  Value map = function->GetScriptOrigin().SourceMapUrl();
  if (map.IsEmpty()) map = v8::Undefined(realm.isolate());
  const Value made = make_cache
                         ? take_cache(realm, ScriptCompiler::CreateCodeCacheForFunction(function))
                         : Value{v8::Undefined(realm.isolate())};
  return make_array(realm, function, map, job.cache_rejected(), made);
}

Value cache_of_script(Realm& realm, Script& script) {
  return take_cache(realm, ScriptCompiler::CreateCodeCache(script.code.Get(realm.isolate())));
}

// Where `error` was made, or where the fault is if the parser made it.
Value site_of_error(Realm& realm, Value error) {
  return describe_site(realm, v8::Exception::CreateMessage(realm.isolate(), error));
}

const BindingModule kScripts{
    "scripts",
    {bind<compile_script>("compileScript"), bind<run_script>("runScript"),
     bind<compile_function>("compileFunction"), bind<cache_of_script>("cacheOfScript"),
     bind<site_of_error>("siteOfError")}};

}  // namespace

Value describe_site(Realm& realm, Local<v8::Message> message) {
  Local<v8::String> text;
  if (message.IsEmpty() || !message->GetSourceLine(realm.context()).ToLocal(&text)) {
    return v8::Undefined(realm.isolate());
  }
  const int line = message->GetLineNumber(realm.context()).FromMaybe(0);
  const v8::ScriptOrigin origin = message->GetScriptOrigin();
  // Columns count from the start of `text`, whatever offset the script was given.
  const int offset = line - origin.LineOffset() == 1 ? origin.ColumnOffset() : 0;
  return Record{realm}
      .set("file", message->GetScriptResourceName())
      .set("line", line)
      .set("start", message->GetStartColumn() - offset)
      .set("end", message->GetEndColumn() - offset)
      .set("text", text)
      .object();
}

}  // namespace bucle::engine
