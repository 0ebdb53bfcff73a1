#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "loop/observer.h"

namespace bucle::loop {

using Action = std::move_only_function<void()>;

// Something that has happened, recorded until the loop lets the program hear of it. Its action
// is one step: it calls into the program at most once, as the last thing that it does.
struct Completion {
  Action run;
  Cause cause = kNoCause;
  StepKind kind = StepKind::kIo;
};

// The phases of Node's loop that deliver completions.
enum class Delivery : std::uint8_t { kPending, kPoll, kClose };

// First in, first out. Unlike std::deque it allocates nothing while it is unused.
template <typename T>
class Fifo {
 public:
  bool empty() const { return head_ == items_.size(); }
  std::size_t size() const { return items_.size() - head_; }
  T& front() { return items_[head_]; }
  auto begin() { return items_.begin() + static_cast<std::ptrdiff_t>(head_); }
  auto end() { return items_.end(); }
  void push(T item) { items_.push_back(std::move(item)); }

  T take() {
    T item = std::move(items_[head_++]);
    if (empty() || (head_ >= kCompactAt && head_ >= size())) {
      items_.erase(items_.begin(), begin());
      head_ = 0;
    }
    return item;
  }

 private:
  static constexpr std::size_t kCompactAt = 64;
  std::vector<T> items_;
  std::size_t head_ = 0;
};

}  // namespace bucle::loop
