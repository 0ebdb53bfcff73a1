// Buffer's memory: allocating, comparing, copying and searching.
#include <bit>
#include <cstring>

#include "engine/binding.h"
#include "node/bytes/view.h"

namespace bucle::node {
namespace {

using engine::bind;
using engine::Bytes;
using engine::Realm;
using View = Local<v8::ArrayBufferView>;

engine::Result<Local<v8::ArrayBuffer>> allocate(Realm& realm, std::size_t size) {
  Local<v8::ArrayBuffer> memory;
  if (size > v8::ArrayBuffer::kMaxByteLength ||
      !v8::ArrayBuffer::MaybeNew(realm.isolate(), size,
                                 v8::BackingStoreInitializationMode::kUninitialized)
           .ToLocal(&memory)) {
    return engine::fail("ERR_MEMORY_ALLOCATION_FAILED", "Failed to allocate memory",
                        engine::Error::kRangeError);
  }
  return memory;
}

// False while a snapshot is made, since a pool would put stray memory into the image.
bool may_pool(Realm& realm) { return !realm.image().find("snapshot").empty(); }

void forbid_detaching(Realm& realm, Local<v8::ArrayBuffer> memory) {
  memory->SetDetachKey(v8::Object::New(realm.isolate()));
}

// How many bytes to skip to reach an address that is a multiple of `alignment`.
std::uint32_t padding(Bytes memory, std::uint32_t alignment) {
  return -reinterpret_cast<std::uintptr_t>(memory.data()) & (alignment - 1);
}

std::int32_t compare(View left_view, View right_view) {
  const ViewReader left{left_view};
  const ViewReader right{right_view};
  const std::size_t shared = std::min(left.bytes().size(), right.bytes().size());
  const int order =
      shared == 0 ? 0 : std::memcmp(left.bytes().data(), right.bytes().data(), shared);
  if (order != 0) return order < 0 ? -1 : 1;
  return (left.bytes().size() > shared) - (right.bytes().size() > shared);
}

void copy(View source, std::size_t from, Bytes target, std::size_t to, std::size_t size) {
  const ViewReader reader{source};
  const ConstBytes bytes = clamped(reader.bytes(), from, from + size);
  const Bytes room = clamped(target, to, to + bytes.size());
  if (!room.empty()) std::memmove(room.data(), bytes.data(), room.size());
}

template <typename Word>
void swap(Bytes bytes) {
  for (std::size_t at = 0; at + sizeof(Word) <= bytes.size(); at += sizeof(Word)) {
    Word word;
    std::memcpy(&word, &bytes[at], sizeof word);
    word = std::byteswap(word);
    std::memcpy(&bytes[at], &word, sizeof word);
  }
}

double offset_in(ConstBytes bytes, const void* found) {
  return found == nullptr ? -1 : double(static_cast<const std::uint8_t*>(found) - bytes.data());
}

double find_byte(View view, std::uint8_t byte, std::size_t start, std::size_t end, bool forward) {
  const ViewReader reader{view};
  const ConstBytes range = clamped(reader.bytes(), start, end);
  if (range.empty()) return -1;
  return offset_in(reader.bytes(), forward ? std::memchr(range.data(), byte, range.size())
                                           : memrchr(range.data(), byte, range.size()));
}

const void* first_match(ConstBytes range, ConstBytes needle) {
  // Looking for the first byte is quickest while that byte is rare.
  for (int misses = 0; misses < 8 && range.size() >= needle.size(); ++misses) {
    const auto* found = static_cast<const std::uint8_t*>(
        std::memchr(range.data(), needle[0], range.size() - needle.size() + 1));
    if (found == nullptr || std::memcmp(found, needle.data(), needle.size()) == 0) return found;
    range = range.subspan(found - range.data() + 1);
  }
  return memmem(range.data(), range.size(), needle.data(), needle.size());
}

// The C library has no backward search, so this searches growing reversed copies of the end.
const void* last_match(ConstBytes range, ConstBytes needle) {
  if (range.size() < needle.size()) return nullptr;
  const auto* found = static_cast<const std::uint8_t*>(
      memrchr(range.data(), needle[0], range.size() - needle.size() + 1));
  if (found == nullptr || std::memcmp(found, needle.data(), needle.size()) == 0) return found;
  range = range.first(found - range.data() + needle.size());

  const std::vector<std::uint8_t> reversed_needle(needle.rbegin(), needle.rend());
  std::vector<std::uint8_t> window;
  for (std::size_t step = 256; range.size() >= needle.size();
       step = std::min(step * 2, 1UL << 16)) {
    const auto size = std::min(range.size(), step + 2 * needle.size());
    window.assign(range.rbegin(), range.rbegin() + static_cast<std::ptrdiff_t>(size));
    const double at = offset_in(window, first_match(window, reversed_needle));
    if (at >= 0) return range.data() + range.size() - static_cast<std::size_t>(at) - needle.size();
    range = range.first(range.size() - size + needle.size() - 1);
  }
  return nullptr;
}

// A match lies wholly inside the range.
double find_bytes(View view, View needle_view, std::size_t start, std::size_t end, bool forward) {
  const ViewReader reader{view};
  const ViewReader needle{needle_view};
  const ConstBytes range = clamped(reader.bytes(), start, end);
  if (needle.bytes().empty() || range.empty()) return -1;
  return offset_in(reader.bytes(), (forward ? first_match : last_match)(range, needle.bytes()));
}

const engine::BindingModule kBuffer{"buffer",
                                    {
                                        bind<allocate>("allocate"),
                                        bind<may_pool>("mayPool"),
                                        bind<forbid_detaching>("forbidDetaching"),
                                        bind<padding>("padding"),
                                        bind<compare>("compare"),
                                        bind<copy>("copy"),
                                        bind<swap<std::uint16_t>>("swap16"),
                                        bind<swap<std::uint32_t>>("swap32"),
                                        bind<swap<std::uint64_t>>("swap64"),
                                        bind<find_byte>("findByte"),
                                        bind<find_bytes>("findBytes"),
                                    }};

}  // namespace
}  // namespace bucle::node
