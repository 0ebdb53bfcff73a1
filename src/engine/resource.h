#pragma once

#include <memory>

#include "engine/convert.h"

namespace bucle::engine {

// A C++ object that JavaScript holds through an opaque handle. A binding returns one as a
// `std::unique_ptr<T>` and takes it back as a `T&`, with the same `T`. It is deleted when the
// handle is collected or the realm ends, so its destructor must not enter JavaScript.
class Resource {
 public:
  Resource() = default;
  virtual ~Resource();
  Resource(const Resource&) = delete;
  Resource& operator=(const Resource&) = delete;

  // While pinned it outlives its handle, as it must when a job or a completion refers to it.
  // Pins are counted.
  void pin();
  void unpin();
  // Only once it has been handed to JavaScript.
  Local<v8::Object> handle() const { return handle_.Get(realm_->isolate()); }

  // One address for each type, in place of the type information that V8's subclasses rule out.
  template <typename T>
  static inline int tag = 0;
  static Local<v8::Object> wrap(Realm& realm, std::unique_ptr<Resource> resource, int* tag);
  static Resource* unwrap(Realm& realm, Value value, const int* tag);

 private:
  void follow_handle();

  Realm* realm_ = nullptr;
  v8::Global<v8::Object> handle_;
  std::uint32_t pins_ = 0;
  Resource* previous_ = nullptr;
  Resource* next_ = nullptr;
};

template <std::derived_from<Resource> T>
struct Convert<std::unique_ptr<T>> {
  static Value to(Realm& realm, std::unique_ptr<T> resource) {
    if (!resource) return v8::Undefined(realm.isolate());
    return Resource::wrap(realm, std::move(resource), &Resource::tag<T>);
  }
};

template <std::derived_from<Resource> T>
struct Convert<T*> {
  static std::optional<T*> from(Realm& realm, Value value) {
    Resource* resource = Resource::unwrap(realm, value, &Resource::tag<T>);
    if (resource == nullptr) return {};
    return static_cast<T*>(resource);
  }
};

}  // namespace bucle::engine
