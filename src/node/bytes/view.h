#pragma once

#include <algorithm>
#include <array>

#include "node/bytes/text.h"

namespace bucle::node {

// Reads a typed array or DataView. Unlike `engine::Bytes` it leaves a small array inside V8's
// heap, where it is far cheaper than one with memory of its own.
class ViewReader {
 public:
  explicit ViewReader(Local<v8::ArrayBufferView> view) {
    const v8::MemorySpan<std::uint8_t> contents = view->GetContents(small_copy_);
    bytes_ = {contents.data(), contents.size()};
  }
  ViewReader(const ViewReader&) = delete;
  ViewReader& operator=(const ViewReader&) = delete;

  ConstBytes bytes() const { return bytes_; }

 private:
  std::array<std::uint8_t, 64> small_copy_;
  ConstBytes bytes_;
};

// As much of the range as `bytes` has.
template <typename T>
std::span<T> clamped(std::span<T> bytes, std::size_t start, std::size_t end) {
  end = std::min(end, bytes.size());
  return start < end ? bytes.subspan(start, end - start) : std::span<T>{};
}

}  // namespace bucle::node
