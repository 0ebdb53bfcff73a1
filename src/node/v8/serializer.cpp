// `v8.Serializer` and `v8.Deserializer`. Each call that may need the program's own methods, such
// as `_writeHostObject`, is given the object that has them.
#include <v8-value-serializer.h>

#include "engine/binding.h"
#include "engine/clone.h"

namespace bucle::node {
namespace {

using engine::bind;
using engine::call_method;
using engine::fail;
using engine::Realm;
using engine::Result;

class Serializer final : public engine::Resource, v8::ValueSerializer::Delegate {
 public:
  explicit Serializer(Realm& realm) : realm_{realm} {}

  v8::ValueSerializer& writer() {
    if (!writer_) writer_.emplace(realm_.isolate(), static_cast<Delegate*>(this));
    writer_->SetTreatArrayBufferViewsAsHostObjects(views_are_hosts);
    return *writer_;
  }

  void write_value(Value value, Local<v8::Object> owner) {
    const Local<v8::Object> outer = std::exchange(owner_, owner);
    std::ignore = writer().WriteValue(realm_.context(), value);
    owner_ = outer;
  }

  Local<v8::ArrayBuffer> release() {
    const auto [data, size] = writer().Release();
    // Its tables hold every object that it wrote, and would wait for the collector otherwise.
    if (owner_.IsEmpty()) writer_.reset();
    const auto free_data = [](void* bytes, std::size_t, void*) { std::free(bytes); };
    return v8::ArrayBuffer::New(realm_.isolate(),
                                v8::ArrayBuffer::NewBackingStore(data, size, free_data, nullptr));
  }

  bool views_are_hosts = false;

 private:
  void ThrowDataCloneError(Local<v8::String> message) override {
    Value error;
    if (call_method(realm_, owner_, "_getDataCloneError", {message}).ToLocal(&error)) {
      realm_.isolate()->ThrowException(error);
    }
  }

  bool owner_has(std::string_view method) {
    return owner_->Has(realm_.context(), to_js(realm_, method)).FromMaybe(true);
  }

  v8::Maybe<bool> WriteHostObject(v8::Isolate* isolate, Local<v8::Object> object) override {
    if (!owner_has("_writeHostObject")) return Delegate::WriteHostObject(isolate, object);
    if (call_method(realm_, owner_, "_writeHostObject", {object}).IsEmpty()) {
      return v8::Nothing<bool>();
    }
    return v8::Just(true);
  }

  v8::Maybe<std::uint32_t> GetSharedArrayBufferId(v8::Isolate* isolate,
                                                  Local<v8::SharedArrayBuffer> buffer) override {
    if (!owner_has("_getSharedArrayBufferId")) {
      return Delegate::GetSharedArrayBufferId(isolate, buffer);
    }
    Value id;
    return call_method(realm_, owner_, "_getSharedArrayBufferId", {buffer}).ToLocal(&id)
               ? id->Uint32Value(realm_.context())
               : v8::Nothing<std::uint32_t>();
  }

  Realm& realm_;
  Local<v8::Object> owner_;  // Only while a value is being written.
  std::optional<v8::ValueSerializer> writer_;
};

class Deserializer final : public engine::Resource, v8::ValueDeserializer::Delegate {
 public:
  Deserializer(Realm& realm, Local<v8::ArrayBufferView> source)
      : realm_{realm},
        store_{source->Buffer()->GetBackingStore()},
        bytes_{*engine::bytes_of(source)} {
    // Memory that can shrink, or that another thread can change, is not safe to read in place.
    if (store_->IsResizableByUserJavaScript() || store_->IsShared()) {
      copy_.assign(bytes_.begin(), bytes_.end());
      bytes_ = copy_;
    }
    reader_.emplace(realm.isolate(), bytes_.data(), bytes_.size(), static_cast<Delegate*>(this));
  }

  v8::ValueDeserializer& reader() { return *reader_; }

  MaybeValue read_value(Local<v8::Object> owner) {
    const Local<v8::Object> outer = std::exchange(owner_, owner);
    const MaybeValue value = reader_->ReadValue(realm_.context());
    owner_ = outer;
    return value;
  }

  // Where the bytes begin in the source.
  Result<std::size_t> skip(std::size_t length) {
    const void* data = nullptr;
    if (!reader_->ReadRawBytes(length, &data)) return fail("", "ReadRawBytes() failed");
    return static_cast<const std::uint8_t*>(data) - bytes_.data();
  }

  // The reader holds every value that it made, and would wait for the collector otherwise.
  void finish() {
    if (owner_.IsEmpty()) reader_.emplace(realm_.isolate(), nullptr, 0);
  }

 private:
  v8::MaybeLocal<v8::Object> ReadHostObject(v8::Isolate* isolate) override {
    const v8::Isolate::AllowJavascriptExecutionScope allowed{isolate};
    Value object;
    if (!call_method(realm_, owner_, "_readHostObject").ToLocal(&object)) return {};
    if (object->IsObject()) return object.As<v8::Object>();
    engine::throw_error(isolate,
                        {engine::Error::kTypeError, "", "readHostObject must return an object"});
    return {};
  }

  Realm& realm_;
  std::shared_ptr<v8::BackingStore> store_;
  std::vector<std::uint8_t> copy_;
  engine::Bytes bytes_;
  Local<v8::Object> owner_;  // Only while a value is being read.
  std::optional<v8::ValueDeserializer> reader_;
};

std::unique_ptr<Serializer> new_serializer(Realm& realm) {
  return std::make_unique<Serializer>(realm);
}
void write_header(Serializer& out) { out.writer().WriteHeader(); }
void write_value(Serializer& out, Value value, Local<v8::Object> owner) {
  out.write_value(value, owner);
}
void write_uint32(Serializer& out, std::uint32_t value) { out.writer().WriteUint32(value); }
void write_uint64(Serializer& out, std::uint32_t high, std::uint32_t low) {
  out.writer().WriteUint64(std::uint64_t{high} << 32 | low);
}
void write_double(Serializer& out, double value) { out.writer().WriteDouble(value); }
void write_bytes(Serializer& out, engine::Bytes bytes) {
  out.writer().WriteRawBytes(bytes.data(), bytes.size());
}
void mark_transferred(Serializer& out, std::uint32_t id, Local<v8::ArrayBuffer> buffer) {
  out.writer().TransferArrayBuffer(id, buffer);
}
void set_views_are_hosts(Serializer& out, bool are_hosts) { out.views_are_hosts = are_hosts; }
Local<v8::ArrayBuffer> release(Serializer& out) { return out.release(); }

std::unique_ptr<Deserializer> new_deserializer(Realm& realm, Local<v8::ArrayBufferView> source) {
  return std::make_unique<Deserializer>(realm, source);
}
void read_header(Realm& realm, Deserializer& in) {
  std::ignore = in.reader().ReadHeader(realm.context());
}
MaybeValue read_value(Deserializer& in, Local<v8::Object> owner) { return in.read_value(owner); }
std::uint32_t format_version(Deserializer& in) { return in.reader().GetWireFormatVersion(); }
Result<std::size_t> skip(Deserializer& in, std::size_t length) { return in.skip(length); }
void finish(Deserializer& in) { in.finish(); }

Result<std::uint32_t> read_uint32(Deserializer& in) {
  std::uint32_t value = 0;
  if (!in.reader().ReadUint32(&value)) return fail("", "ReadUint32() failed");
  return value;
}

Result<std::vector<std::uint32_t>> read_uint64(Deserializer& in) {
  std::uint64_t value = 0;
  if (!in.reader().ReadUint64(&value)) return fail("", "ReadUint64() failed");
  return std::vector{static_cast<std::uint32_t>(value >> 32), static_cast<std::uint32_t>(value)};
}

Result<double> read_double(Deserializer& in) {
  double value = 0;
  if (!in.reader().ReadDouble(&value)) return fail("", "ReadDouble() failed");
  return value;
}

void supply_transferred(Deserializer& in, std::uint32_t id, Value buffer) {
  if (buffer->IsArrayBuffer()) in.reader().TransferArrayBuffer(id, buffer.As<v8::ArrayBuffer>());
  if (buffer->IsSharedArrayBuffer()) {
    in.reader().TransferSharedArrayBuffer(id, buffer.As<v8::SharedArrayBuffer>());
  }
}

const engine::BindingModule kSerializer{
    "serializer",
    {bind<new_serializer>("create"), bind<write_header>("writeHeader"),
     bind<write_value>("writeValue"), bind<write_uint32>("writeUint32"),
     bind<write_uint64>("writeUint64"), bind<write_double>("writeDouble"),
     bind<write_bytes>("writeBytes"), bind<mark_transferred>("markTransferred"),
     bind<set_views_are_hosts>("setViewsAreHosts"), bind<release>("release")}};

const engine::BindingModule kDeserializer{
    "deserializer",
    {bind<new_deserializer>("create"), bind<read_header>("readHeader"),
     bind<read_value>("readValue"), bind<format_version>("formatVersion"), bind<skip>("skip"),
     bind<read_uint32>("readUint32"), bind<read_uint64>("readUint64"),
     bind<read_double>("readDouble"), bind<supply_transferred>("supplyTransferred"),
     bind<finish>("finish")}};

}  // namespace
}  // namespace bucle::node
