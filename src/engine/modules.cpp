// ES modules and `import()`, for every host. lib/ finds the sources and joins the graph.
#include <v8-promise.h>
#include <v8-script.h>

#include <unordered_map>

#include "engine/binding.h"
#include "engine/origin.h"

namespace bucle::engine {
namespace {

// Pinned for the life of the realm, as the engine may ask about a module at any time.
struct Module : Resource {
  v8::Global<v8::Module> record;
  // Fills `import.meta`, or evaluates a synthetic module.
  v8::Global<v8::Function> hook;
  std::vector<Module*> dependencies;
};

struct Modules {
  std::unordered_multimap<int, Module*> by_hash;
  v8::Global<v8::Function> importer;
};

Module& module_of(Realm& realm, Local<v8::Module> record) {
  auto found = realm.state<Modules>().by_hash.equal_range(record->GetIdentityHash()).first;
  while (found->second->record != record) ++found;
  return *found->second;
}

Value adopt(Realm& realm, Local<v8::Module> record, Local<v8::Function> hook) {
  auto owned = std::make_unique<Module>();
  Module& module = *owned;
  module.record.Reset(realm.isolate(), record);
  module.hook.Reset(realm.isolate(), hook);
  realm.state<Modules>().by_hash.emplace(record->GetIdentityHash(), &module);
  const Value handle = to_js(realm, std::move(owned));
  module.pin();
  return handle;
}

// Static imports have a source position after each key and value, and dynamic ones do not.
Value attributes_to_js(Realm& realm, Local<v8::FixedArray> flat, int stride) {
  const Local<v8::Object> attributes =
      v8::Object::New(realm.isolate(), v8::Null(realm.isolate()), nullptr, nullptr, 0);
  for (int at = 0; at < flat->Length(); at += stride) {
    std::ignore = attributes->CreateDataProperty(realm.context(), flat->Get(at).As<v8::String>(),
                                                 flat->Get(at + 1).As<v8::Value>());
  }
  return attributes;
}

void fill_meta(Local<v8::Context> context, Local<v8::Module> record, Local<v8::Object> meta) {
  Realm& realm = *Realm::current();
  Value argument = meta;
  std::ignore =
      module_of(realm, record).hook.Get(realm.isolate())->Call(context, meta, 1, &argument);
}

MaybeValue compile(Realm& realm, Local<v8::String> text, const Origin& origin,
                   Local<v8::Function> on_meta) {
  realm.isolate()->SetHostInitializeImportMetaObjectCallback(fill_meta);
  v8::ScriptCompiler::Source source{text, origin.for_engine(true)};
  Local<v8::Module> record;
  if (!v8::ScriptCompiler::CompileModule(realm.isolate(), &source).ToLocal(&record)) return {};
  const Local<v8::FixedArray> listed = record->GetModuleRequests();
  std::vector<Record> requests;
  for (int at = 0; at < listed->Length(); ++at) {
    const auto request = listed->Get(at).As<v8::ModuleRequest>();
    requests.push_back(
        Record{realm}
            .set("specifier", request->GetSpecifier())
            .set("attributes", attributes_to_js(realm, request->GetImportAttributes(), 3)));
  }
  return make_array(realm, adopt(realm, record, on_meta), requests,
                    record->GetUnboundModuleScript()->GetSourceMappingURL());
}

MaybeValue evaluate_synthetic(Local<v8::Context> context, Local<v8::Module> record) {
  Realm& realm = *Realm::current();
  const Value nothing = v8::Undefined(realm.isolate());
  Local<v8::Promise::Resolver> done;
  if (module_of(realm, record).hook.Get(realm.isolate())->Call(context, nothing, 0, {}).IsEmpty() ||
      !v8::Promise::Resolver::New(context).ToLocal(&done) ||
      done->Resolve(context, nothing).IsNothing()) {
    return {};
  }
  return done->GetPromise();
}

// `names` has no duplicates.
Value create_synthetic(Realm& realm, Local<v8::String> name,
                       const std::vector<Local<v8::String>>& names,
                       Local<v8::Function> on_evaluate) {
  return adopt(realm,
               v8::Module::CreateSyntheticModule(realm.isolate(), name,
                                                 {names.data(), names.size()}, evaluate_synthetic),
               on_evaluate);
}

void set_export(Realm& realm, Module& module, Local<v8::String> name, Value value) {
  std::ignore =
      module.record.Get(realm.isolate())->SetSyntheticModuleExport(realm.isolate(), name, value);
}

void set_dependencies(Module& module, std::vector<Module*> dependencies) {
  module.dependencies = std::move(dependencies);
}

v8::MaybeLocal<v8::Module> dependency_at(Local<v8::Context>, std::size_t index,
                                         Local<v8::Module> referrer) {
  Realm& realm = *Realm::current();
  const std::vector<Module*>& dependencies = module_of(realm, referrer).dependencies;
  if (index < dependencies.size()) return dependencies[index]->record.Get(realm.isolate());
  throw_error(realm.isolate(),
              {Error::kError, "ERR_VM_MODULE_LINK_FAILURE", "Module is not linked"});
  return {};
}

const Error kNoSourcePhase{Error::kError, "ERR_SOURCE_PHASE_NOT_DEFINED",
                           "bucle does not support source phase imports"};

v8::MaybeLocal<v8::Object> refuse_source(Local<v8::Context>, std::size_t, Local<v8::Module>) {
  throw_error(Realm::current()->isolate(), kNoSourcePhase);
  return {};
}

// The graph's code will run in the context that made `home`.
void instantiate(Realm& realm, Module& module, Local<v8::Object> home) {
  const auto context = home->GetCreationContext(realm.isolate()).FromMaybe(realm.context());
  std::ignore =
      module.record.Get(realm.isolate())->InstantiateModule(context, dependency_at, refuse_source);
}

Result<MaybeValue> evaluate(Realm& realm, Module& module) {
  const Local<v8::Module> record = module.record.Get(realm.isolate());
  if (record->GetStatus() != v8::Module::kInstantiated &&
      record->GetStatus() < v8::Module::kEvaluated) {
    return fail("ERR_VM_MODULE_STATUS", "Module is not instantiated, or is being evaluated");
  }
  return record->Evaluate(realm.context());
}

std::int32_t status(Realm& realm, Module& module) {
  return module.record.Get(realm.isolate())->GetStatus();
}

// The exception of a module that failed, or the namespace of one that is instantiated.
Value outcome(Realm& realm, Module& module) {
  const Local<v8::Module> record = module.record.Get(realm.isolate());
  if (record->GetStatus() == v8::Module::kErrored) return record->GetException();
  if (record->GetStatus() < v8::Module::kInstantiated) return v8::Undefined(realm.isolate());
  return record->GetModuleNamespace();
}

bool is_async(Realm& realm, Module& module) {
  const Local<v8::Module> record = module.record.Get(realm.isolate());
  return record->GetStatus() >= v8::Module::kInstantiated && record->IsGraphAsync();
}

std::vector<Value> stalled_awaits(Realm& realm, Module& module) {
  const Local<v8::Module> record = module.record.Get(realm.isolate());
  std::vector<Value> sites;
  if (!record->IsSourceTextModule() || record->GetStatus() != v8::Module::kEvaluated) return sites;
  for (const Local<v8::Message> message :
       record->GetStalledTopLevelAwaitMessages(realm.isolate()).second) {
    sites.push_back(describe_site(realm, message));
  }
  return sites;
}

v8::MaybeLocal<v8::Promise> import_in_phase(Local<v8::Context> context, Local<v8::Data> options,
                                            Value name, Local<v8::String> specifier,
                                            v8::ModuleImportPhase phase,
                                            Local<v8::FixedArray> attributes) {
  Realm& realm = *Realm::current();
  v8::Isolate* isolate = realm.isolate();
  const auto given = options.As<v8::FixedArray>();
  Value args[] = {specifier, given->Length() > 0 ? given->Get(0).As<v8::Value>() : name,
                  attributes_to_js(realm, attributes, 2)};
  Value result;
  // The engine turns an exception from here into a rejection.
  if (phase != v8::ModuleImportPhase::kEvaluation) {
    throw_error(isolate, kNoSourcePhase);
  } else if (realm.state<Modules>()
                 .importer.Get(isolate)
                 ->Call(context, name, 3, args)
                 .ToLocal(&result) &&
             result->IsPromise()) {
    return result.As<v8::Promise>();
  }
  return {};
}

// `importer(specifier, referrer, attributes)` returns a promise of the namespace.
void handle_imports(Realm& realm, Local<v8::Function> importer) {
  realm.state<Modules>().importer.Reset(realm.isolate(), importer);
  realm.isolate()->SetHostImportModuleWithPhaseDynamicallyCallback(import_in_phase);
  realm.isolate()->SetHostImportModuleDynamicallyCallback(
      [](Local<v8::Context> context, Local<v8::Data> options, Value name,
         Local<v8::String> specifier, Local<v8::FixedArray> attributes) {
        return import_in_phase(context, options, name, specifier,
                               v8::ModuleImportPhase::kEvaluation, attributes);
      });
}

const BindingModule kImports{"imports", {bind<handle_imports>("handleImports")}};

const BindingModule kEsModules{
    "esModules",
    {bind<compile>("compile"), bind<create_synthetic>("createSynthetic"),
     bind<set_export>("setExport"), bind<set_dependencies>("link"),
     bind<instantiate>("instantiate"), bind<evaluate>("evaluate"), bind<status>("status"),
     bind<outcome>("outcome"), bind<is_async>("isAsync"), bind<stalled_awaits>("stalledAwaits")}};

}  // namespace
}  // namespace bucle::engine
