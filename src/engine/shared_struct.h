#pragma once

#include <memory>

#include "engine/convert.h"

namespace bucle::engine {

// A struct that lives in an ArrayBuffer, so that C++ and lib/ both use it without a call. It keeps
// the memory even if the buffer is detached.
template <typename T>
using SharedStruct = std::shared_ptr<T>;

template <typename T>
  requires std::is_trivially_copyable_v<T>
struct Convert<SharedStruct<T>> {
  static std::optional<SharedStruct<T>> from(Realm&, Value value) {
    if (!value->IsArrayBuffer()) return {};
    const std::shared_ptr store = value.As<v8::ArrayBuffer>()->GetBackingStore();
    if (store->ByteLength() < sizeof(T) || store->IsResizableByUserJavaScript()) return {};
    return SharedStruct<T>{store, static_cast<T*>(store->Data())};
  }
};

}  // namespace bucle::engine
