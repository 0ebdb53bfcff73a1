#pragma once

#include <string_view>

#include "engine/convert.h"

// The rooms beneath hold bytes in strings, and JavaScript holds them in views.
namespace bucle::node {

inline std::string_view chars_of(engine::Bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline Local<v8::Uint8Array> bytes_to_js(engine::Realm& realm, std::string_view bytes) {
  return engine::copy_to_js(realm.isolate(),
                            {reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()});
}

}  // namespace bucle::node
