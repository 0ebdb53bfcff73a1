#pragma once

#include <memory>
#include <string_view>

namespace bucle::io {

// Bytes that have been read, with a share in the memory that holds them.
struct Chunk {
  std::shared_ptr<const void> memory;
  std::string_view bytes;

  static Chunk copy_of(std::string_view bytes) {
    auto memory = std::make_shared_for_overwrite<char[]>(bytes.size());
    const std::string_view copy{memory.get(), bytes.copy(memory.get(), bytes.size())};
    return {std::move(memory), copy};
  }
};

}  // namespace bucle::io
