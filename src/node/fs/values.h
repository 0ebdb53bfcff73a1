#pragma once

#include <fcntl.h>

#include <memory>
#include <string>

#include "node/bytes/text.h"

// The arguments and results of file operations. None refers to V8's heap, so any thread may use
// them.
namespace bucle::node::fs {

// From a string or from bytes.
struct Path {
  std::string text;
  const char* c_str() const { return text.c_str(); }
};

// A path that the operation creates, changes or removes.
struct ChangedPath : Path {};

// A descriptor whose file's attributes the operation changes, for which it need not be writable.
struct ChangedDescriptor {
  int fd;
};

struct OpenFlags {
  int bits;
  bool writes() const { return (bits & (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC)) != 0; }
};

// A view's memory, which stays allocated if its buffer is detached. A resizable buffer can still
// give its pages back, so only the kernel may touch a program's memory: it reports EFAULT.
struct HeldBytes {
  std::shared_ptr<v8::BackingStore> store;
  engine::Bytes bytes;
};

// A name from the file system. If `raw`, JavaScript gets one character for each byte.
struct Name {
  std::string text;
  bool raw;
};

}  // namespace bucle::node::fs

namespace bucle::engine {

template <std::derived_from<node::fs::Path> T>
struct Convert<T> {
  static std::optional<T> from(Realm& realm, Value value) {
    T path;
    if (value->IsString()) {
      path.text = to_utf8(realm.isolate(), value.As<v8::String>());
    } else if (const std::optional<Bytes> bytes = bytes_of(value)) {
      path.text.assign(bytes->begin(), bytes->end());
    } else {
      return {};
    }
    return path;
  }
};

template <typename T>
  requires std::same_as<T, node::fs::OpenFlags> || std::same_as<T, node::fs::ChangedDescriptor>
struct Convert<T> {
  static std::optional<T> from(Realm& realm, Value value) {
    return Convert<int>::from(realm, value).transform([](int number) { return T{number}; });
  }
};

template <>
struct Convert<node::fs::HeldBytes> {
  static std::optional<node::fs::HeldBytes> from(Realm&, Value value) {
    if (!value->IsArrayBufferView()) return {};
    return node::fs::HeldBytes{value.As<v8::ArrayBufferView>()->Buffer()->GetBackingStore(),
                               *bytes_of(value)};
  }
};

template <>
struct Convert<node::fs::Name> {
  static Value to(Realm& realm, const node::fs::Name& name) {
    const node::ConstBytes bytes{reinterpret_cast<const std::uint8_t*>(name.text.data()),
                                 name.text.size()};
    return *(name.raw ? node::latin1_to_string : node::utf8_to_string)(realm.isolate(), bytes);
  }
};

}  // namespace bucle::engine
