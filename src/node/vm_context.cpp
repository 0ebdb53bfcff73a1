// Contexts for `vm`. A context's global object passes every access on to the program's sandbox.
#include <v8-microtask-queue.h>
#include <v8-template.h>

#include "engine/binding.h"
#include "engine/hooks.h"

namespace bucle::node {
namespace {

using engine::Realm;
using v8::Intercepted;
using Name = Local<v8::Name>;
template <typename T>
using Access = const v8::PropertyCallbackInfo<T>&;

constexpr int kWasmForbiddenSlot = 1;

struct Sides {
  template <typename T>
  explicit Sides(Access<T> access)
      : isolate{access.GetIsolate()},
        context{access.HolderV2()->GetCreationContextChecked(isolate)},
        sandbox{access.Data().template As<v8::Object>()} {}

  v8::Isolate* isolate;
  Local<v8::Context> context;
  Local<v8::Object> sandbox;
};

// An interceptor that has thrown must say that it handled the access.
Intercepted handled_if_thrown(const Sides& sides) {
  return sides.isolate->HasPendingException() ? Intercepted::kYes : Intercepted::kNo;
}

Intercepted get(Name name, Access<v8::Value> access) {
  const Sides sides{access};
  Value value;
  if (!sides.sandbox->GetRealNamedProperty(sides.context, name).ToLocal(&value)) {
    return handled_if_thrown(sides);
  }
  access.GetReturnValue().Set(value == sides.sandbox ? Value{sides.context->Global()} : value);
  return Intercepted::kYes;
}

Intercepted query(Name name, Access<v8::Integer> access) {
  const Sides sides{access};
  v8::PropertyAttribute attributes{};
  if (!sides.sandbox->HasRealNamedProperty(sides.context, name).FromMaybe(false) ||
      !sides.sandbox->GetRealNamedPropertyAttributes(sides.context, name).To(&attributes)) {
    return handled_if_thrown(sides);
  }
  access.GetReturnValue().Set(attributes);
  return Intercepted::kYes;
}

v8::PropertyAttribute attributes_on(const Sides& sides, Local<v8::Object> object, Name name) {
  if (sides.isolate->HasPendingException()) return v8::ReadOnly;
  return object->GetRealNamedPropertyAttributes(sides.context, name).FromMaybe(v8::None);
}

Intercepted set(Name name, Value value, Access<void> access) {
  const Sides sides{access};
  if ((attributes_on(sides, sides.context->Global(), name) & v8::ReadOnly) != 0) {
    return handled_if_thrown(sides);
  }
  if ((attributes_on(sides, sides.sandbox, name) & v8::ReadOnly) != 0) {
    if (access.ShouldThrowOnError() && !sides.isolate->HasPendingException()) {
      engine::throw_error(sides.isolate, {engine::Error::kTypeError, "",
                                          "Cannot assign to read only property of the context"});
    }
    return Intercepted::kYes;
  }
  if (sides.isolate->HasPendingException()) return Intercepted::kYes;
  std::ignore = sides.sandbox->Set(sides.context, name, value);
  return Intercepted::kYes;
}

Intercepted describe(Name name, Access<v8::Value> access) {
  const Sides sides{access};
  Value descriptor;
  if (!sides.sandbox->GetOwnPropertyDescriptor(sides.context, name).ToLocal(&descriptor) ||
      descriptor->IsUndefined()) {
    return handled_if_thrown(sides);
  }
  access.GetReturnValue().Set(descriptor);
  return Intercepted::kYes;
}

Intercepted define(Name name, const v8::PropertyDescriptor& given, Access<void> access) {
  const Sides sides{access};
  constexpr int kFixed = v8::ReadOnly | v8::DontDelete;
  if ((attributes_on(sides, sides.context->Global(), name) & kFixed) == kFixed ||
      sides.isolate->HasPendingException()) {
    return handled_if_thrown(sides);
  }
  // V8 only reads the descriptor, though it asks for a mutable one.
  auto& descriptor = const_cast<v8::PropertyDescriptor&>(given);
  const bool defined =
      sides.sandbox->DefineProperty(sides.context, name, descriptor).FromMaybe(true);
  return defined ? Intercepted::kYes : Intercepted::kNo;
}

Intercepted erase(Name name, Access<v8::Boolean> access) {
  const Sides sides{access};
  // A `var` is declared on the real global, and cannot be deleted.
  if ((attributes_on(sides, sides.context->Global(), name) & v8::DontDelete) != 0 ||
      sides.isolate->HasPendingException()) {
    return handled_if_thrown(sides);
  }
  if (sides.sandbox->Delete(sides.context, name).FromMaybe(false)) return Intercepted::kNo;
  access.GetReturnValue().Set(false);
  return Intercepted::kYes;
}

void list(Access<v8::Array> access) {
  const Sides sides{access};
  Local<v8::Array> names;
  if (sides.sandbox
          ->GetPropertyNames(sides.context, v8::KeyCollectionMode::kOwnOnly, v8::ALL_PROPERTIES,
                             v8::IndexFilter::kIncludeIndices,
                             v8::KeyConversionMode::kConvertToString)
          .ToLocal(&names)) {
    access.GetReturnValue().Set(names);
  }
}

// The interceptor for an index, from the one for a name.
template <auto Named, typename... Rest>
Intercepted by_index(std::uint32_t index, Rest... rest) {
  return Named(engine::new_string(Realm::current()->isolate(), std::to_string(index)), rest...);
}

Local<v8::ObjectTemplate> global_over(v8::Isolate* isolate, Local<v8::Object> sandbox) {
  const Local<v8::ObjectTemplate> global = v8::ObjectTemplate::New(isolate);
  global->SetHandler(v8::NamedPropertyHandlerConfiguration{get, set, query, erase, list, define,
                                                           describe, sandbox});
  global->SetHandler(v8::IndexedPropertyHandlerConfiguration{
      by_index<get>, by_index<set>, by_index<query>, by_index<erase>, nullptr, by_index<define>,
      by_index<describe>, sandbox});
  return global;
}

bool allows_wasm(Local<v8::Context> context, Local<v8::String>) {
  return context->GetNumberOfEmbedderDataFields() <= kWasmForbiddenSlot ||
         !context->GetEmbedderData(kWasmForbiddenSlot)->IsTrue();
}

// lib/ keeps it for as long as its context lives.
struct Microtasks : engine::Resource {
  std::unique_ptr<v8::MicrotaskQueue> queue;
};

std::unique_ptr<Microtasks> create_microtasks(Realm& realm) {
  auto microtasks = std::make_unique<Microtasks>();
  microtasks->queue = v8::MicrotaskQueue::New(realm.isolate(), v8::MicrotasksPolicy::kExplicit);
  return microtasks;
}

void run_microtasks(Realm& realm, Microtasks& microtasks) {
  microtasks.queue->PerformCheckpoint(realm.isolate());
}

// The new context's global object. With no sandbox it is an ordinary one.
MaybeValue create_context(Realm& realm, std::optional<Local<v8::Object>> sandbox,
                          std::optional<Microtasks*> microtasks, bool allow_eval, bool allow_wasm) {
  v8::Isolate* isolate = realm.isolate();
  const Local<v8::Context> context = v8::Context::New(
      isolate, nullptr, sandbox ? global_over(isolate, *sandbox) : Local<v8::ObjectTemplate>{}, {},
      {}, microtasks ? (*microtasks)->queue.get() : nullptr);
  if (context.IsEmpty()) return {};
  engine::share_promise_hooks(realm, context);
  context->SetSecurityToken(realm.context()->GetSecurityToken());
  context->AllowCodeGenerationFromStrings(allow_eval);
  if (!allow_wasm) {
    context->SetEmbedderData(kWasmForbiddenSlot, v8::True(isolate));
    isolate->SetAllowWasmCodeGenerationCallback(allows_wasm);
  }
  return context->Global();
}

const engine::BindingModule kContexts{"vmContexts",
                                      {engine::bind<create_context>("createContext"),
                                       engine::bind<create_microtasks>("createMicrotasks"),
                                       engine::bind<run_microtasks>("runMicrotasks")}};

}  // namespace
}  // namespace bucle::node
