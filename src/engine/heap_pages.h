#pragma once

#include <v8-platform.h>

#include <functional>
#include <mutex>
#include <set>

namespace bucle::engine {

// Gives V8 its ordinary heap pages from one region that the kernel backs with huge pages. V8 maps
// each by itself otherwise, and a program that allocates quickly spends a sixth of its time in
// page faults. Every other request goes to V8's own allocator.
class HeapPages final : public v8::PageAllocator {
 public:
  // Runs a task on another thread, or drops it.
  using Offload = std::function<void(std::unique_ptr<v8::Task>)>;

  HeapPages(v8::PageAllocator& fallback, Offload offload);

  std::size_t AllocatePageSize() override { return fallback_.AllocatePageSize(); }
  std::size_t CommitPageSize() override { return fallback_.CommitPageSize(); }
  void SetRandomMmapSeed(std::int64_t seed) override { fallback_.SetRandomMmapSeed(seed); }
  void* GetRandomMmapAddr() override { return fallback_.GetRandomMmapAddr(); }

  void* AllocatePages(void* hint, std::size_t size, std::size_t alignment,
                      Permission access) override;
  bool FreePages(void* address, std::size_t size) override;
  bool ReleasePages(void* address, std::size_t size, std::size_t new_size) override;
  bool SetPermissions(void* address, std::size_t size, Permission access) override;
  bool RecommitPages(void* address, std::size_t size, Permission access) override;
  bool DiscardSystemPages(void* address, std::size_t size) override;
  bool DecommitPages(void* address, std::size_t size) override;

 private:
  char* take_unused();
  bool owns(const void* address) const { return address >= begin_ && address < end_; }

  v8::PageAllocator& fallback_;
  Offload offload_;
  std::mutex mutex_;
  char* begin_ = nullptr;
  char* end_ = nullptr;
  char* unused_ = nullptr;
  std::set<char*> freed_;  // The lowest is reused first, which keeps the heap dense.
};

}  // namespace bucle::engine
