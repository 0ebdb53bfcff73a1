#include "loop/message_rounds.h"

#include <gtest/gtest.h>

#include <functional>
#include <string>

namespace bucle::loop {
namespace {

// Messages are letters, which it adds to a shared transcript.
struct Source final : MessageSource, std::enable_shared_from_this<Source> {
  Source(MessageRounds& offered_to, std::string& written_to)
      : rounds{offered_to}, transcript{written_to} {}

  void send(std::string_view letters) {
    queue += letters;
    rounds.offer(shared_from_this());
  }

  std::size_t waiting(bool) override { return queue.size(); }
  Cause cause(std::size_t) override { return kNoCause; }
  void deliver() override {
    transcript += queue.front();
    queue.erase(0, 1);
    if (on_message) on_message();
  }

  MessageRounds& rounds;
  std::string& transcript;
  std::string queue;
  std::function<void()> on_message;
};

class MessageRoundsTest : public testing::Test {
 protected:
  std::shared_ptr<Source> make_source() { return std::make_shared<Source>(rounds_, transcript_); }

  std::string run_round() {
    rounds_.begin();
    while (MessageSource* source = rounds_.next()) source->deliver();
    return std::exchange(transcript_, {});
  }

 private:
  MessageRounds rounds_;
  std::string transcript_;
};

TEST_F(MessageRoundsTest, EmptiesOlderSourcesFirst) {
  const auto older = make_source();
  const auto newer = make_source();
  newer->send("x");
  older->send("a");
  newer->send("y");
  older->send("b");
  EXPECT_EQ(run_round(), "abxy");
}

TEST_F(MessageRoundsTest, OnlySourcesStillAheadJoinARound) {
  const auto behind = make_source();
  const auto sender = make_source();
  const auto ahead = make_source();
  sender->on_message = [&] {
    behind->send("b");
    ahead->send("a");
    make_source()->send("n");
  };
  sender->send("s");
  EXPECT_EQ(run_round(), "sa");
  EXPECT_EQ(run_round(), "bn");
}

TEST_F(MessageRoundsTest, LimitsASourceThatFeedsItself) {
  const auto source = make_source();
  source->on_message = [&] { source->send("m"); };
  source->send("m");
  EXPECT_EQ(run_round().size(), MessageRounds::kVisitLimit);
  source->send(std::string(2 * MessageRounds::kVisitLimit, 'm'));
  EXPECT_EQ(run_round().size(), 2 * MessageRounds::kVisitLimit + 1);
}

}  // namespace
}  // namespace bucle::loop
