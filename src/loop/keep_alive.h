#pragma once

#include <cstddef>
#include <list>
#include <string_view>

#include "loop/observer.h"

namespace bucle::loop {

// The open handles and requests of one loop. The loop lives while one of them is referenced.
class Registry {
 public:
  struct Entry {
    std::string_view type;  // As `process.getActiveResourcesInfo()` names it. A literal.
    Cause cause;
    bool referenced;
  };

  bool holds_loop() const { return referenced_ > 0; }
  const std::list<Entry>& entries() const { return entries_; }

 private:
  friend class KeepAlive;
  std::list<Entry> entries_;
  std::size_t referenced_ = 0;
};

// Keeps a loop alive for as long as it exists and is referenced. The registry outlives it.
class KeepAlive {
 public:
  KeepAlive() = default;
  KeepAlive(Registry& registry, std::string_view type, Cause cause);
  KeepAlive(KeepAlive&& other) noexcept;
  KeepAlive& operator=(KeepAlive&& other) noexcept;
  ~KeepAlive() { release(); }

  explicit operator bool() const { return registry_ != nullptr; }
  bool referenced() const { return registry_ != nullptr && entry_->referenced; }
  void set_referenced(bool referenced);
  void release();

 private:
  Registry* registry_ = nullptr;
  std::list<Registry::Entry>::iterator entry_;
};

}  // namespace bucle::loop
