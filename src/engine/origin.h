#pragma once

#include <v8-message.h>

#include "engine/convert.h"

namespace bucle::engine {

// Where a program's source came from. lib/ passes `[name, line, column, referrer]`, of which only
// the name is needed. The referrer is a primitive, and comes back with each `import()` in it.
struct Origin {
  Local<v8::String> name;
  int line = 0;
  int column = 0;
  Local<v8::PrimitiveArray> referrer;

  v8::ScriptOrigin for_engine(bool is_module = false) const {
    return {name, line, column, true, -1, {}, false, false, is_module, referrer};
  }
};

template <>
struct Convert<Origin> {
  static std::optional<Origin> from(Realm& realm, Value value) {
    auto parts = Convert<std::vector<Value>>::from(realm, value).value_or(std::vector<Value>{});
    parts.resize(4, v8::Undefined(realm.isolate()));
    if (!parts[0]->IsString() || parts[3]->IsObject()) return {};
    Origin origin{parts[0].As<v8::String>(), Convert<int>::from(realm, parts[1]).value_or(0),
                  Convert<int>::from(realm, parts[2]).value_or(0)};
    if (!parts[3]->IsUndefined()) {
      origin.referrer = v8::PrimitiveArray::New(realm.isolate(), 1);
      origin.referrer->Set(realm.isolate(), 0, parts[3].As<v8::Primitive>());
    }
    return origin;
  }
};

// The line that `message` points at, as lib/'s `ThrowSite`, or `undefined`.
Value describe_site(Realm& realm, Local<v8::Message> message);

}  // namespace bucle::engine
