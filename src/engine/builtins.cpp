#include "engine/builtins.h"

#include <v8-script.h>

#include "engine/binding.h"

namespace bucle::engine {
namespace {

using v8::ScriptCompiler;

// Source text that stays in the mapped image. The build writes it as ASCII.
class MappedSource final : public v8::String::ExternalOneByteStringResource {
 public:
  explicit MappedSource(std::string_view text) : text_{text} {}
  const char* data() const override { return text_.data(); }
  std::size_t length() const override { return text_.size(); }

 private:
  std::string_view text_;
};

v8::MaybeLocal<v8::Function> compile(Realm& realm, std::string_view id, std::string_view cache,
                                     ScriptCompiler::CompileOptions options) {
  v8::Isolate* isolate = realm.isolate();
  const std::string_view text = realm.image().find("source:" + std::string{id});
  if (text.empty()) {
    throw_error(isolate, {Error::kError, "ERR_UNKNOWN_BUILTIN_MODULE",
                          "No such built-in module: " + std::string{id}});
    return {};
  }
  // Test runners and stack filters know a runtime's own frames by this prefix.
  const std::string name = "node:" + std::string{id.starts_with("node/") ? id.substr(5) : id};
  ScriptCompiler::Source source{
      v8::String::NewExternalOneByte(isolate, new MappedSource{text}).ToLocalChecked(),
      v8::ScriptOrigin{new_string(isolate, name)},
      cache.empty()
          ? nullptr
          : new ScriptCompiler::CachedData{reinterpret_cast<const std::uint8_t*>(cache.data()),
                                           static_cast<int>(cache.size())}};
  Local<v8::String> parameters[] = {new_string(isolate, "exports"), new_string(isolate, "require"),
                                    new_string(isolate, "binding")};
  return ScriptCompiler::CompileFunction(realm.context(), &source, std::size(parameters),
                                         parameters, 0, nullptr, options);
}

v8::MaybeLocal<v8::Function> compile_by_id(Realm& realm, const std::string& id) {
  return compile_builtin(realm, id);
}

Value bindings(Realm& realm, const std::string& name) { return instantiate_bindings(realm, name); }

std::vector<std::string_view> list(Realm& realm, const std::string& prefix) {
  return realm.image().list("source:" + prefix);
}

Local<v8::Object> extras(Realm& realm) { return realm.context()->GetExtrasBindingObject(); }

const BindingModule kBuiltins{"builtins",
                              {bind<compile_by_id>("compile"), bind<bindings>("bindings"),
                               bind<list>("list"), bind<extras>("extras")}};

}  // namespace

v8::MaybeLocal<v8::Function> compile_builtin(Realm& realm, std::string_view id) {
  const std::string_view cache = realm.image().find("cache:" + std::string{id});
  // With no cache the snapshot is being made. It keeps bytecode, so small modules compile whole.
  constexpr std::size_t kLargestEagerSource = 64 * 1024;
  const bool eager = realm.image().find("source:" + std::string{id}).size() <= kLargestEagerSource;
  return compile(realm, id, cache,
                 !cache.empty() ? ScriptCompiler::kConsumeCodeCache
                 : eager        ? ScriptCompiler::kEagerCompile
                                : ScriptCompiler::kNoCompileOptions);
}

std::string make_code_cache(Realm& realm, std::string_view id) {
  Local<v8::Function> function;
  if (!compile(realm, id, {}, ScriptCompiler::kEagerCompile).ToLocal(&function)) return {};
  const std::unique_ptr<ScriptCompiler::CachedData> cache{
      ScriptCompiler::CreateCodeCacheForFunction(function)};
  return {reinterpret_cast<const char*>(cache->data), static_cast<std::size_t>(cache->length)};
}

}  // namespace bucle::engine
