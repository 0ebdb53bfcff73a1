#include "loop/keep_alive.h"

#include <utility>

namespace bucle::loop {

KeepAlive::KeepAlive(Registry& registry, std::string_view type, Cause cause)
    : registry_{&registry},
      entry_{registry.entries_.insert(registry.entries_.end(), {type, cause, false})} {
  set_referenced(true);
}

KeepAlive::KeepAlive(KeepAlive&& other) noexcept
    : registry_{std::exchange(other.registry_, nullptr)}, entry_{other.entry_} {}

KeepAlive& KeepAlive::operator=(KeepAlive&& other) noexcept {
  if (this != &other) {
    release();
    registry_ = std::exchange(other.registry_, nullptr);
    entry_ = other.entry_;
  }
  return *this;
}

void KeepAlive::set_referenced(bool referenced) {
  if (registry_ == nullptr || entry_->referenced == referenced) return;
  entry_->referenced = referenced;
  referenced ? ++registry_->referenced_ : --registry_->referenced_;
}

void KeepAlive::release() {
  if (registry_ == nullptr) return;
  set_referenced(false);
  std::exchange(registry_, nullptr)->entries_.erase(entry_);
}

}  // namespace bucle::loop
