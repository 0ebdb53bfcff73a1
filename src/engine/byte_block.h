#pragma once

#include <cstdlib>
#include <memory>
#include <utility>

#include "engine/convert.h"

namespace bucle::engine {

// Bytes that any thread may fill, and that JavaScript then receives as an ArrayBuffer with no
// copy. `bufferOver` in lib/internal/buffer/allocate.ts makes a Buffer of that.
class ByteBlock {
 public:
  // Keeps the contents and leaves new bytes unset. False, with nothing changed, if memory is short.
  [[nodiscard]] bool resize(std::size_t size) {
    void* moved = std::realloc(data_.get(), std::max<std::size_t>(size, 1));
    if (moved == nullptr) return false;
    std::ignore = data_.release();
    data_.reset(static_cast<std::uint8_t*>(moved));
    size_ = size;
    return true;
  }

  Bytes bytes() const { return {data_.get(), size_}; }

  Local<v8::ArrayBuffer> into_js(v8::Isolate* isolate) && {
    const auto free_data = [](void* data, std::size_t, void*) { std::free(data); };
    return v8::ArrayBuffer::New(
        isolate, v8::ArrayBuffer::NewBackingStore(data_.release(), std::exchange(size_, 0),
                                                  free_data, nullptr));
  }

 private:
  struct Free {
    void operator()(std::uint8_t* data) const { std::free(data); }
  };
  std::unique_ptr<std::uint8_t, Free> data_;
  std::size_t size_ = 0;
};

template <>
struct Convert<ByteBlock> {
  static Value to(Realm& realm, ByteBlock block) {
    return std::move(block).into_js(realm.isolate());
  }
};

}  // namespace bucle::engine
