#include "engine/heap_pages.h"

#include <sys/mman.h>

#include <cstdint>
#include <utility>

namespace bucle::engine {
namespace {

constexpr std::size_t kHeapPage = 256 << 10;
constexpr std::size_t kHugePage = 2 << 20;
// Address space only. A heap that outgrows it goes on in V8's own mappings.
constexpr std::size_t kRegion = 4UL << 30;
// A short run touches too little of its first pages to repay clearing huge ones.
constexpr std::size_t kSmallStart = 3 * kHugePage;

// Has the kernel clear a huge page before the program gets there and has to wait for it.
class Populate final : public v8::Task {
 public:
  explicit Populate(char* page) : page_{page} {}
  void Run() override {
    constexpr int kPopulateWrite = 23;  // Since Linux 5.14, which is newer than the headers.
    madvise(page_, kHugePage, kPopulateWrite);
  }

 private:
  char* page_;
};

}  // namespace

HeapPages::HeapPages(v8::PageAllocator& fallback, Offload offload)
    : fallback_{fallback}, offload_{std::move(offload)} {
  void* region = mmap(fallback.GetRandomMmapAddr(), kRegion + kHugePage, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (region == MAP_FAILED) return;
  const std::size_t misalignment = reinterpret_cast<std::uintptr_t>(region) % kHugePage;
  unused_ = begin_ = static_cast<char*>(region) + (kHugePage - misalignment);
  end_ = begin_ + kRegion;
  madvise(begin_ + kSmallStart, kRegion - kSmallStart, MADV_HUGEPAGE);
}

void* HeapPages::AllocatePages(void* hint, std::size_t size, std::size_t alignment,
                               Permission access) {
  if (size == kHeapPage && alignment == kHeapPage && access == kReadWrite) {
    const std::scoped_lock lock{mutex_};
    if (!freed_.empty()) return freed_.extract(freed_.begin()).value();
    if (unused_ != end_) return take_unused();
  }
  return fallback_.AllocatePages(hint, size, alignment, access);
}

char* HeapPages::take_unused() {
  const auto used = static_cast<std::size_t>(unused_ - begin_);
  if (used >= 2 * kSmallStart && used % kHugePage == 0 && used + kHugePage < kRegion) {
    offload_(std::make_unique<Populate>(unused_ + kHugePage));
  }
  return std::exchange(unused_, unused_ + kHeapPage);
}

bool HeapPages::FreePages(void* address, std::size_t size) {
  if (!owns(address)) return fallback_.FreePages(address, size);
  DecommitPages(address, kHeapPage);
  const std::scoped_lock lock{mutex_};
  freed_.insert(static_cast<char*>(address));
  return true;
}

bool HeapPages::ReleasePages(void* address, std::size_t size, std::size_t new_size) {
  if (!owns(address)) return fallback_.ReleasePages(address, size, new_size);
  return DecommitPages(static_cast<char*>(address) + new_size, size - new_size);
}

// The region stays readable and writable, and never executable.
bool HeapPages::SetPermissions(void* address, std::size_t size, Permission access) {
  if (!owns(address)) return fallback_.SetPermissions(address, size, access);
  return access == kNoAccess ? DecommitPages(address, size)
                             : access == kRead || access == kReadWrite;
}

bool HeapPages::RecommitPages(void* address, std::size_t size, Permission access) {
  return owns(address) || fallback_.RecommitPages(address, size, access);
}

bool HeapPages::DiscardSystemPages(void* address, std::size_t size) {
  return fallback_.DiscardSystemPages(address, size);
}

bool HeapPages::DecommitPages(void* address, std::size_t size) {
  if (!owns(address)) return fallback_.DecommitPages(address, size);
  return madvise(address, size, MADV_DONTNEED) == 0;
}

}  // namespace bucle::engine
