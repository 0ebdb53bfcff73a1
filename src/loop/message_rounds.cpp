#include "loop/message_rounds.h"

#include <algorithm>
#include <utility>

namespace bucle::loop {

bool MessageRounds::is_newer(const Sources::value_type& left, const Sources::value_type& right) {
  return left->rank_ > right->rank_;
}

void MessageRounds::offer(std::shared_ptr<MessageSource> source) {
  if (std::exchange(source->turns_, 1) != 0) return;
  if (source->rank_ > visited_ && source->rank_ <= newest_) {
    this_round_.push_back(std::move(source));
    std::ranges::push_heap(this_round_, is_newer);
  } else {
    next_round_.push_back(std::move(source));
  }
}

void MessageRounds::begin() {
  this_round_.swap(next_round_);
  std::ranges::make_heap(this_round_, is_newer);
  visited_ = 0;
  newest_ = MessageSource::made_;
}

MessageSource* MessageRounds::next() {
  if (visiting_) {
    if (visiting_->waiting(true) == 0) {
      std::exchange(visiting_, nullptr)->turns_ = 0;
    } else if (--allowance_ == 0) {
      next_round_.push_back(std::move(visiting_));
    } else {
      return visiting_.get();
    }
  }
  while (!this_round_.empty()) {
    std::ranges::pop_heap(this_round_, is_newer);
    visiting_ = std::move(this_round_.back());
    this_round_.pop_back();
    visited_ = visiting_->rank_;
    if (const std::size_t waiting = visiting_->waiting(false); waiting > 0) {
      allowance_ = std::max(waiting, kVisitLimit);
      return visiting_.get();
    }
    std::exchange(visiting_, nullptr)->turns_ = 0;
  }
  newest_ = 0;
  return nullptr;
}

}  // namespace bucle::loop
