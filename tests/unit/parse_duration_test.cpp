#include "loop/parse_duration.h"

#include <gtest/gtest.h>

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

}  // namespace bucle::loop
