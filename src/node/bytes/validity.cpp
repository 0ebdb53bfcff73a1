#include "node/bytes/validity.h"

#include <algorithm>
#include <array>

// The loader picks a clone before ThreadSanitizer has started, and its instrumentation would crash.
#ifdef __SANITIZE_THREAD__
#define BUCLE_FOR_EACH_PROCESSOR
#else
#define BUCLE_FOR_EACH_PROCESSOR [[gnu::target_clones("avx2", "default")]]
#endif

namespace bucle::node {
namespace {

// Loops over a fixed block, with no branch inside, are what the compiler turns into vector code.
constexpr std::size_t kBlock = 256;
constexpr std::size_t kLookBack = 3;

// Whether a byte is wrong depends only on the three before it, which `block` must have.
[[gnu::always_inline]] inline bool block_is_utf8(const std::uint8_t* block) {
  std::uint8_t wrong = 0;
  for (std::ptrdiff_t at = 0; at < std::ptrdiff_t{kBlock}; ++at) {
    const std::uint8_t byte = block[at];
    const std::uint8_t lead = block[at - 1];
    const bool must_continue = (lead >= 0xc0) | (block[at - 2] >= 0xe0) | (block[at - 3] >= 0xf0);
    const bool continues = (byte & 0xc0) == 0x80;
    const bool never_used = (byte >= 0xf5) | ((byte & 0xfe) == 0xc0);
    const bool overlong = ((lead == 0xe0) & (byte < 0xa0)) | ((lead == 0xf0) & (byte < 0x90));
    const bool no_scalar = ((lead == 0xed) & (byte >= 0xa0)) | ((lead == 0xf4) & (byte >= 0x90));
    wrong |= (must_continue != continues) | never_used | overlong | no_scalar;
  }
  return wrong == 0;
}

// For the two ends of the text. Zeros stand in for what lies beyond it.
bool padded_block_is_utf8(std::span<const std::uint8_t> bytes, std::size_t start) {
  std::array<std::uint8_t, kLookBack + kBlock> padded{};
  const std::size_t before = std::min(start, kLookBack);
  std::copy_n(bytes.data() + start - before, before + std::min(kBlock, bytes.size() - start),
              padded.data() + kLookBack - before);
  return block_is_utf8(padded.data() + kLookBack);
}

}  // namespace

BUCLE_FOR_EACH_PROCESSOR bool is_ascii(std::span<const std::uint8_t> bytes) {
  std::uint8_t bits = 0;
  for (; bytes.size() >= kBlock && bits < 0x80; bytes = bytes.subspan(kBlock)) {
    for (std::size_t at = 0; at < kBlock; ++at) bits |= bytes[at];
  }
  if (bits >= 0x80) return false;
  for (const std::uint8_t byte : bytes) bits |= byte;
  return bits < 0x80;
}

BUCLE_FOR_EACH_PROCESSOR bool is_utf8(std::span<const std::uint8_t> bytes) {
  if (is_ascii(bytes)) return true;
  for (std::size_t start = 0; start <= bytes.size(); start += kBlock) {
    const bool inside = start > 0 && start + kBlock <= bytes.size();
    if (!(inside ? block_is_utf8(&bytes[start]) : padded_block_is_utf8(bytes, start))) return false;
  }
  return true;
}

}  // namespace bucle::node
