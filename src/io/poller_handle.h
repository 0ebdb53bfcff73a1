#pragma once

#include <uv.h>

#include <cstdlib>
#include <memory>

namespace bucle::io {

// libuv uses a handle's memory until a later poll has finished closing it, so the two part here.
struct ClosePollerHandle {
  void operator()(void* memory) const {
    auto* handle = static_cast<uv_handle_t*>(memory);
    handle->data = nullptr;
    if (handle->loop == nullptr) return std::free(handle);
    uv_close(handle, [](uv_handle_t* closed) { std::free(closed); });
  }
};

// A libuv handle whose `data` is its owner, and null in any callback that comes after it is reset.
template <typename T>
using PollerHandle = std::unique_ptr<T, ClosePollerHandle>;

// The caller initialises it.
template <typename T>
PollerHandle<T> allocate_handle(void* owner, std::size_t size = sizeof(T)) {
  PollerHandle<T> handle{static_cast<T*>(std::calloc(1, size))};
  handle->data = owner;
  return handle;
}

}  // namespace bucle::io
