#include "engine/clone.h"

#include <v8-value-serializer.h>

#include "engine/binding.h"
#include "engine/message_port.h"

namespace bucle::engine {
namespace {

// Sorts objects into those that are plainly data and those about which lib/ must be asked.
class Sorter {
 public:
  explicit Sorter(Realm& realm)
      : realm_{realm},
        object_prototype_{realm.isolate(), v8::Object::New(realm.isolate())->GetPrototypeV2()} {}

  bool is_data(Local<v8::Object> object) {
    const Value prototype = object->GetPrototypeV2();
    return (object_prototype_ == prototype || prototype->IsNull()) && !is_uncloneable(object);
  }

  bool is_uncloneable(Local<v8::Object> object) {
    return !mark_.IsEmpty() &&
           object->HasPrivate(realm_.context(), mark_.Get(realm_.isolate())).FromMaybe(false);
  }

  void mark_uncloneable(Local<v8::Object> object) {
    v8::Isolate* isolate = realm_.isolate();
    if (mark_.IsEmpty()) mark_.Reset(isolate, v8::Private::New(isolate));
    std::ignore = object->SetPrivate(realm_.context(), mark_.Get(isolate), v8::True(isolate));
  }

 private:
  Realm& realm_;
  v8::Global<v8::Value> object_prototype_;
  v8::Global<v8::Private> mark_;
};

class Writer final : public v8::ValueSerializer::Delegate {
 public:
  Writer(Realm& realm, Parcel& parcel, Local<v8::Object> hooks)
      : realm_{realm}, parcel_{parcel}, hooks_{hooks} {}

  bool write(Value value, const Transfer& transfer, Serialized& out) {
    for (std::uint32_t index = 0; transfer && index < transfer->size(); ++index) {
      serializer_.TransferArrayBuffer(index, (*transfer)[index]);
    }
    serializer_.WriteHeader();
    if (serializer_.WriteValue(realm_.context(), value).IsNothing()) return false;
    const auto [data, size] = serializer_.Release();
    out.data.reset(data);
    out.size = size;
    return true;
  }

  void ThrowDataCloneError(Local<v8::String> message) override {
    std::ignore = call_method(realm_, hooks_, "refuse", {message});
  }

 private:
  bool HasCustomHostObject(v8::Isolate*) override { return true; }

  v8::Maybe<bool> IsHostObject(v8::Isolate*, Local<v8::Object> object) override {
    if (sorter_.is_data(object)) return v8::Just(false);
    if (sorter_.is_uncloneable(object)) return v8::Just(true);
    // Instances of one class tend to come in runs.
    const Value prototype = object->GetPrototypeV2();
    if (ordinary_prototype_ == prototype) return v8::Just(false);
    Value answer;
    if (!call_method(realm_, hooks_, "isHost", {object}).ToLocal(&answer))
      return v8::Nothing<bool>();
    if (answer->IsUndefined()) ordinary_prototype_.Reset(realm_.isolate(), prototype);
    return v8::Just(answer->IsTrue());
  }

  v8::Maybe<bool> WriteHostObject(v8::Isolate*, Local<v8::Object> object) override {
    const Value uncloneable = to_js(realm_, sorter_.is_uncloneable(object));
    Value description;
    if (!call_method(realm_, hooks_, "describe", {object, uncloneable}).ToLocal(&description)) {
      return v8::Nothing<bool>();
    }
    return serializer_.WriteValue(realm_.context(), description);
  }

  // V8 asks once for each object, however often the value refers to it.
  v8::Maybe<std::uint32_t> GetSharedArrayBufferId(v8::Isolate*,
                                                  Local<v8::SharedArrayBuffer> buffer) override {
    parcel_.shared.push_back(buffer->GetBackingStore());
    return v8::Just(static_cast<std::uint32_t>(parcel_.shared.size() - 1));
  }

  v8::Maybe<std::uint32_t> GetWasmModuleTransferId(v8::Isolate*,
                                                   Local<v8::WasmModuleObject> module) override {
    parcel_.modules.push_back(module->GetCompiledModule());
    return v8::Just(static_cast<std::uint32_t>(parcel_.modules.size() - 1));
  }

  Realm& realm_;
  Parcel& parcel_;
  Local<v8::Object> hooks_;
  Sorter& sorter_ = realm_.state<Sorter>();
  v8::Global<v8::Value> ordinary_prototype_;  // V8 calls back in handle scopes of its own.
  v8::ValueSerializer serializer_{realm_.isolate(), this};
};

class Reader final : public v8::ValueDeserializer::Delegate {
 public:
  Reader(Realm& realm, const Parcel& parcel, const Serialized& bytes, Local<v8::Object> hooks)
      : realm_{realm},
        parcel_{parcel},
        hooks_{hooks},
        deserializer_{realm.isolate(), bytes.data.get(), bytes.size, this} {}

  MaybeValue read(Local<v8::Context> context,
                  const std::vector<std::shared_ptr<v8::BackingStore>>& buffers) {
    const v8::Context::Scope entered{context};
    for (std::uint32_t index = 0; index < buffers.size(); ++index) {
      deserializer_.TransferArrayBuffer(index,
                                        v8::ArrayBuffer::New(realm_.isolate(), buffers[index]));
    }
    if (deserializer_.ReadHeader(context).IsNothing()) return {};
    return deserializer_.ReadValue(context);
  }

 private:
  v8::MaybeLocal<v8::Object> ReadHostObject(v8::Isolate* isolate) override {
    const v8::Isolate::AllowJavascriptExecutionScope allowed{isolate};
    Value description;
    Value object;
    if (!deserializer_.ReadValue(realm_.context()).ToLocal(&description) ||
        !call_method(realm_, hooks_, "revive", {description}).ToLocal(&object)) {
      return {};
    }
    return object.As<v8::Object>();
  }

  v8::MaybeLocal<v8::SharedArrayBuffer> GetSharedArrayBufferFromId(v8::Isolate* isolate,
                                                                   std::uint32_t id) override {
    return v8::SharedArrayBuffer::New(isolate, parcel_.shared[id]);
  }

  v8::MaybeLocal<v8::WasmModuleObject> GetWasmModuleFromId(v8::Isolate* isolate,
                                                           std::uint32_t id) override {
    return v8::WasmModuleObject::FromCompiledModule(isolate, parcel_.modules[id]);
  }

  Realm& realm_;
  const Parcel& parcel_;
  Local<v8::Object> hooks_;
  v8::ValueDeserializer deserializer_;
};

// Has lib/ give up the host objects that it transfers, and takes the ports that they travel on.
bool pack_transferred_hosts(Realm& realm, Parcel& parcel, Local<v8::Object> hooks) {
  Value released;
  if (!call_method(realm, hooks, "release").ToLocal(&released)) return false;
  const auto pair = Convert<std::vector<Value>>::from(realm, released);
  if (!pair) return true;
  const auto ports = Convert<std::vector<PortHandle*>>::from(realm, pair->back());
  for (PortHandle* port : ports.value_or({})) parcel.ends.push_back(port->release());
  return Writer{realm, parcel, hooks}.write(pair->front(), {}, parcel.manifest);
}

// Whether V8 would clone `value` as an object with properties and nothing more.
bool is_plain(Realm& realm, Value value) {
  using Internals = v8::internal::Internals;
  const auto word = v8::internal::ValueHelper::ValueAsAddress(*value);
  return Internals::HasHeapObjectTag(word) &&
         Internals::GetInstanceType(word) == Internals::kJSObjectType &&
         realm.state<Sorter>().is_data(value.As<v8::Object>());
}

// Unlike `Array.isArray`, false for a proxy.
bool is_array(Value value) { return value->IsArray(); }

void mark_uncloneable(Realm& realm, Local<v8::Object> object) {
  realm.state<Sorter>().mark_uncloneable(object);
}

// Empty for anything but an ArrayBuffer.
std::optional<bool> is_detachable(Value value) {
  if (!value->IsArrayBuffer()) return {};
  return value.As<v8::ArrayBuffer>()->IsDetachable() && !value.As<v8::ArrayBuffer>()->WasDetached();
}

const BindingModule kClone{
    "clone",
    {bind<is_plain>("isPlain"), bind<is_array>("isArray"),
     bind<mark_uncloneable>("markUncloneable"), bind<is_detachable>("isDetachable")}};

}  // namespace

Parcel::Parcel() = default;
Parcel::~Parcel() = default;

std::shared_ptr<Parcel> pack(Realm& realm, Value value, const Transfer& transfer,
                             Local<v8::Object> hooks) {
  auto parcel = std::make_shared<Parcel>();
  if (!Writer{realm, *parcel, hooks}.write(value, transfer, parcel->value)) return nullptr;
  if (!transfer) return parcel;
  if (!pack_transferred_hosts(realm, *parcel, hooks)) return nullptr;
  for (const Local<v8::ArrayBuffer> buffer : *transfer) {
    parcel->transferred.push_back(buffer->GetBackingStore());
    if (buffer->Detach({}).IsNothing()) return nullptr;
  }
  return parcel;
}

MaybeValue unpack(Realm& realm, Parcel& parcel, Local<v8::Object> hooks, Local<v8::Object> home) {
  if (parcel.manifest.data) {
    std::vector<Value> ports;
    ports.reserve(parcel.ends.size());
    for (ChannelEnd& end : parcel.ends) {
      ports.push_back(to_js(realm, std::make_unique<PortHandle>(realm, std::move(end))));
    }
    Reader reader{realm, parcel, parcel.manifest, hooks};
    Value manifest;
    if (!reader.read(realm.context(), {}).ToLocal(&manifest) ||
        call_method(realm, hooks, "adopt", {manifest, to_js(realm, ports)}).IsEmpty()) {
      return {};
    }
  }
  return Reader{realm, parcel, parcel.value, hooks}.read(
      home->GetCreationContext(realm.isolate()).FromMaybe(realm.context()), parcel.transferred);
}

MaybeValue call_method(Realm& realm, Local<v8::Object> object, std::string_view name,
                       std::initializer_list<Value> args) {
  const Local<v8::String> key =
      v8::String::NewFromUtf8(realm.isolate(), name.data(), v8::NewStringType::kInternalized,
                              static_cast<int>(name.size()))
          .ToLocalChecked();
  Value method;
  if (!object->Get(realm.context(), key).ToLocal(&method)) return {};
  if (!method->IsFunction()) {
    throw_error(realm.isolate(), {Error::kTypeError, "", std::string{name} + " is not a function"});
    return {};
  }
  return method.As<v8::Function>()->Call(realm.context(), object, static_cast<int>(args.size()),
                                         const_cast<Value*>(args.begin()));
}

}  // namespace bucle::engine
