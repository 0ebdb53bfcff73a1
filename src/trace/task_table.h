#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <deque>

#include "loop/observer.h"

namespace bucle::trace {

// Rows by cause. The young ones lie in the order of their causes, which is nearly the order of
// their use. Most are of no further interest by the time they are old, and so are never hashed.
template <typename Row>
class TaskTable {
 public:
  explicit TaskTable(std::size_t most_young) : most_young_{most_young} {}

  // `keeps` says whether the row that becomes old is still wanted.
  loop::Cause add(const Row& row, const auto& keeps) {
    if (young_.size() >= most_young_) {
      if (keeps(young_.front())) old_.insert_or_assign(first_young_, young_.front());
      young_.pop_front();
      ++first_young_;
    }
    if (next_cause() == loop::kNoCause) young_.emplace_back();
    const loop::Cause cause = next_cause();
    young_.push_back(row);
    return cause;
  }

  // Null if there is none. Valid until the next `add`.
  Row* find(loop::Cause cause) {
    if (const loop::Cause index = cause - first_young_; index < young_.size()) {
      return &young_[index];
    }
    const auto found = old_.find(cause);
    return found != old_.end() ? &found->second : nullptr;
  }

  std::size_t old_count() const { return old_.size(); }
  void erase_old_unless(const auto& keeps) {
    boost::unordered::erase_if(old_, [&](const auto& entry) { return !keeps(entry.second); });
  }

  void for_each(const auto& visit) const {
    for (const auto& [cause, row] : old_) visit(cause, row);
    for (loop::Cause cause = first_young_; const Row& row : young_) visit(cause++, row);
  }

 private:
  loop::Cause next_cause() const { return first_young_ + static_cast<loop::Cause>(young_.size()); }

  std::size_t most_young_;
  std::deque<Row> young_;
  loop::Cause first_young_ = 1;  // Causes wrap round.
  boost::unordered_flat_map<loop::Cause, Row> old_;
};

}  // namespace bucle::trace
