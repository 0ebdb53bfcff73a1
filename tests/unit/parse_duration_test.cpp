#include "loop/parse_duration.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

namespace bucle::loop {

TEST(ParseDuration, ReadsEachUnit) {
  EXPECT_EQ(parse_duration("250ms"), milliseconds{250});
  EXPECT_EQ(parse_duration("1.5s"), milliseconds{1500});
  EXPECT_EQ(parse_duration("2m"), milliseconds{120'000});
  EXPECT_EQ(parse_duration("1h"), milliseconds{3'600'000});
  EXPECT_EQ(parse_duration("1d"), milliseconds{86'400'000});
}

TEST(ParseDuration, RefusesWhatIsNoTime) {
  for (const char* text : {"", "3", "s", "-1s", "1e3s", "nans", "infs", "3 s", "99999999d"}) {
    EXPECT_FALSE(parse_duration(text)) << text;
  }
}

TEST(ParseDuration, AnyTextIsRefusedOrWithinTheLimit) {
  EXPECT_TRUE(rc::check([] {
    const auto text =
        *rc::gen::container<std::string>(rc::gen::elementOf(std::string{"0199.-+e "})) +
        *rc::gen::element<std::string>("ms", "s", "m", "h", "d", "", "x");
    const std::optional<Duration> time = parse_duration(text);
    if (!time) return;
    RC_ASSERT(text.find_first_of("+e x") == std::string::npos);
    RC_ASSERT(*time >= Duration{} && *time <= std::chrono::days{100 * 365});
  }));
}

}  // namespace bucle::loop
