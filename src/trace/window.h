#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <utility>

namespace bucle::trace {

// The first and the latest rows of a series of any length. Each half may weigh up to `budget`.
template <typename Row>
class Window {
 public:
  using Index = std::int64_t;

  explicit Window(std::size_t budget) : budget_{budget} {}

  // Returns the row's index in the whole series.
  Index add(Row row, std::size_t weight = 1) {
    if (first_weight_ < budget_) {
      first_weight_ += weight;
      first_.push_back(std::move(row));
      return size() - 1;
    }
    latest_weight_ += weight;
    latest_.emplace_back(std::move(row), weight);
    for (; latest_weight_ > budget_ && latest_.size() > 1; ++dropped_) {
      latest_weight_ -= latest_.front().second;
      latest_.pop_front();
    }
    return size() - 1;
  }

  Index size() const { return gap_end() + std::ssize(latest_); }
  Index dropped() const { return dropped_; }
  Index gap_begin() const { return std::ssize(first_); }
  Index gap_end() const { return gap_begin() + dropped_; }

  // Null if there is no such row, or no longer.
  Row* find(Index index) {
    if (index < 0 || index >= size()) return nullptr;
    if (index < gap_begin()) return &first_[index];
    return index >= gap_end() ? &latest_[index - gap_end()].first : nullptr;
  }

  template <typename Visit>
  void for_each(Visit visit) {
    for (Row& row : first_) visit(row);
    for (auto& weighed : latest_) visit(weighed.first);
  }

 private:
  std::size_t budget_;
  std::deque<Row> first_;
  std::deque<std::pair<Row, std::size_t>> latest_;
  std::size_t first_weight_ = 0;
  std::size_t latest_weight_ = 0;
  Index dropped_ = 0;
};

}  // namespace bucle::trace
