#include "explore/plan.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

namespace bucle::explore {

constexpr std::string_view kEveryForm =
    "v1,s7,l250,q,fs.open:e1@14:k3f9,fs.read:c2@14:k3f9+3,"
    "net.write:d1@9:00aa/setTimeout:s4@31:wnpc,fs.stat:e1@2:zzzz/"
    "fs.open:c1@14:k3f9+1,arming:q1@7:l4ek=1";

// Users keep tokens in their tests, so this one must read the same in every release.
TEST(Token, VersionOneReadsAndWritesEveryForm) {
  const Plan plan = Plan::parse(kEveryForm).value();
  EXPECT_EQ(plan.seed, 7U);
  EXPECT_EQ(plan.latency, loop::milliseconds{250});
  EXPECT_TRUE(plan.eager);
  ASSERT_EQ(plan.delays.size(), 5U);
  EXPECT_EQ(plan.delays[0].mode, Delay::kLongest);
  EXPECT_EQ(plan.delays[1].count, 3U);
  EXPECT_EQ(plan.delays[2].until->key(), "setTimeout:s4:wnpc");
  EXPECT_EQ(plan.delays[4].mode, Delay::kOption);
  EXPECT_EQ(plan.token(), kEveryForm);
}

TEST(Token, SaysWhatIsWrong) {
  EXPECT_EQ(Plan::parse("app.js").error(), "\"app.js\" is not a replay token");
  EXPECT_EQ(Plan::parse("v2,x").error(), "this token was made by a newer bucle");
  EXPECT_EQ(Plan::parse("v1,fs.open:e1@").error(), "the token is damaged at \"fs.open:e1@\"");
}

TEST(Token, ADamagedOneIsRefusedOrReadsAsWhatItWrites) {
  EXPECT_TRUE(rc::check([](const std::vector<std::pair<std::uint16_t, char>>& edits) {
    std::string token{kEveryForm};
    for (const auto& [at, letter] : edits) {
      token[at % token.size()] = letter % 2 == 0 ? letter : kEveryForm[at / 7 % kEveryForm.size()];
      const auto plan = Plan::parse(token);
      if (plan) RC_ASSERT(Plan::parse(plan->token())->token() == plan->token());
      if (!plan) token = kEveryForm;
    }
  }));
}

}  // namespace bucle::explore
