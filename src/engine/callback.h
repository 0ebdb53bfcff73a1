#pragma once

#include "engine/convert.h"

namespace bucle::engine {

// A JavaScript function that C++ keeps for later, with the async context in which it was given.
// Call it from a completion, once and last: what it throws goes on to the host's loop.
class Callback {
 public:
  Callback() = default;
  Callback(Realm& realm, Local<v8::Function> function)
      : realm_{&realm},
        function_{realm.isolate(), realm.watches_callbacks ? watched(realm, function) : function},
        async_context_{realm.isolate(), realm.isolate()->GetContinuationPreservedEmbedderDataV2()} {
  }

  explicit operator bool() const { return !function_.IsEmpty(); }

  // The function may destroy this callback while it runs. An empty callback does nothing.
  template <typename... Args>
  void operator()(Args&&... args) const {
    if (function_.IsEmpty()) return;
    Realm& realm = *realm_;
    v8::Isolate* isolate = realm.isolate();
    const v8::HandleScope scope{isolate};
    Value values[] = {to_js(realm, std::forward<Args>(args))..., v8::Undefined(isolate)};
    isolate->SetContinuationPreservedEmbedderDataV2(async_context_.Get(isolate));
    std::ignore = function_.Get(isolate)->Call(realm.context(), v8::Undefined(isolate),
                                               sizeof...(args), values);
  }

  // Runs the `init` hooks for the callbacks that a binding took. They may run any code, so this
  // waits until the binding has finished.
  static void announce_watched(Realm& realm);

 private:
  static Local<v8::Function> watched(Realm& realm, Local<v8::Function> function);

  Realm* realm_ = nullptr;
  v8::Global<v8::Function> function_;
  v8::Global<v8::Data> async_context_;
};

template <>
struct Convert<Callback> {
  static std::optional<Callback> from(Realm& realm, Value value) {
    if (!value->IsFunction()) return {};
    return Callback{realm, value.As<v8::Function>()};
  }
};

}  // namespace bucle::engine
