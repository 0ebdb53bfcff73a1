#include "engine/resource.h"

#include <v8-template.h>

namespace bucle::engine {
namespace {

enum Field { kTagField, kResourceField, kFieldCount };
constexpr v8::EmbedderDataTypeTag kPointerTag = v8::kEmbedderDataTypeTagDefault;

struct HandleShape {
  explicit HandleShape(Realm& realm) {
    const Local<v8::ObjectTemplate> made = v8::ObjectTemplate::New(realm.isolate());
    made->SetInternalFieldCount(kFieldCount);
    shape.Reset(realm.isolate(), made);
  }
  v8::Global<v8::ObjectTemplate> shape;
};

}  // namespace

Resource::~Resource() {
  if (realm_ == nullptr) return;
  (previous_ != nullptr ? previous_->next_ : realm_->resources_) = next_;
  if (next_ != nullptr) next_->previous_ = previous_;
}

Local<v8::Object> Resource::wrap(Realm& realm, std::unique_ptr<Resource> resource, int* tag) {
  v8::Isolate* isolate = realm.isolate();
  Local<v8::Object> handle;
  if (!realm.state<HandleShape>()
           .shape.Get(isolate)
           ->NewInstance(realm.context())
           .ToLocal(&handle)) {
    return v8::Object::New(isolate);
  }
  Resource* owned = resource.release();
  handle->SetAlignedPointerInInternalField(kTagField, tag, kPointerTag);
  handle->SetAlignedPointerInInternalField(kResourceField, owned, kPointerTag);
  owned->realm_ = &realm;
  owned->handle_.Reset(isolate, handle);
  owned->follow_handle();
  owned->next_ = std::exchange(realm.resources_, owned);
  if (owned->next_ != nullptr) owned->next_->previous_ = owned;
  return handle;
}

Resource* Resource::unwrap(Realm& realm, Value value, const int* tag) {
  if (!value->IsObject()) return nullptr;
  const Local<v8::Object> handle = value.As<v8::Object>();
  const auto field = [&](Field index) {
    return handle->GetAlignedPointerFromInternalField(realm.isolate(), index, kPointerTag);
  };
  if (handle->InternalFieldCount() != kFieldCount || field(kTagField) != tag) return nullptr;
  return static_cast<Resource*>(field(kResourceField));
}

void Resource::pin() {
  ++pins_;
  follow_handle();
}

void Resource::unpin() {
  if (pins_ > 0) --pins_;
  follow_handle();
}

void Resource::follow_handle() {
  if (handle_.IsEmpty()) return;
  if (pins_ > 0) return handle_.ClearWeak();
  handle_.SetWeak(
      this, [](const v8::WeakCallbackInfo<Resource>& info) { delete info.GetParameter(); },
      v8::WeakCallbackType::kParameter);
}

}  // namespace bucle::engine
