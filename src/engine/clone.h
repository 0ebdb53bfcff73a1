#pragma once

#include <v8-wasm.h>

#include <cstdlib>
#include <memory>
#include <optional>
#include <vector>

#include "engine/convert.h"

// Structured clone. lib/internal/clone/parcels.ts is the other half: it checks transfer lists and
// knows the objects that V8 does not, which are called host objects.
namespace bucle::engine {

class ChannelEnd;

// What a `v8::ValueSerializer` wrote.
struct Serialized {
  std::unique_ptr<std::uint8_t, decltype([](void* data) { std::free(data); })> data;
  std::size_t size = 0;
};

// A value outside every heap. One that transfers nothing can be unpacked many times, on any thread.
struct Parcel {
  Parcel();
  ~Parcel();

  Serialized value;
  Serialized manifest;  // Describes the transferred host objects, if there are any.
  std::vector<std::shared_ptr<v8::BackingStore>> transferred;
  std::vector<std::shared_ptr<v8::BackingStore>> shared;
  std::vector<v8::CompiledWasmModule> modules;
  std::vector<ChannelEnd> ends;
};

// The ArrayBuffers of a transfer list, if there is a list.
using Transfer = std::optional<std::vector<Local<v8::ArrayBuffer>>>;

// `hooks` is the `Packing` of parcels.ts. Null if JavaScript has thrown.
std::shared_ptr<Parcel> pack(Realm& realm, Value value, const Transfer& transfer,
                             Local<v8::Object> hooks);
// `hooks` is the `Unpacking` of parcels.ts. The value is made in the context that made `home`.
MaybeValue unpack(Realm& realm, Parcel& parcel, Local<v8::Object> hooks, Local<v8::Object> home);

// Calls the method `name` of `object`.
MaybeValue call_method(Realm& realm, Local<v8::Object> object, std::string_view name,
                       std::initializer_list<Value> args = {});

}  // namespace bucle::engine
