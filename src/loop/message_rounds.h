#pragma once

#include <memory>
#include <vector>

#include "loop/message_source.h"

namespace bucle::loop {

// Node's order of messages. Once in each poll phase it visits the sources from the oldest to the
// newest, and empties each before the next.
class MessageRounds {
 public:
  // What one visit delivers at most, unless more than this were waiting when it began. The limit
  // keeps a port that feeds itself from starving the other phases.
  static constexpr std::size_t kVisitLimit = 1000;

  void offer(std::shared_ptr<MessageSource> source);
  bool has_offers() const { return !next_round_.empty(); }
  void begin();
  bool under_way() const { return newest_ != 0; }
  // The source whose message is the next step, or null when the round has ended.
  MessageSource* next();

 private:
  using Sources = std::vector<std::shared_ptr<MessageSource>>;
  static bool is_newer(const Sources::value_type& left, const Sources::value_type& right);

  Sources this_round_;  // A heap, with the oldest on top.
  Sources next_round_;
  std::shared_ptr<MessageSource> visiting_;
  std::size_t allowance_ = 0;
  // A source whose rank lies between these two can still join the round.
  std::uint64_t visited_ = 0;
  std::uint64_t newest_ = 0;
};

}  // namespace bucle::loop
