#include "explore/shrink.h"

#include <utility>

namespace bucle::explore {
namespace {

constexpr int kMostRuns = 300;

class Shrinker {
 public:
  Shrinker(Result found, const std::function<Result(const Plan&)>& run)
      : best_{std::move(found)}, plan_{*Plan::parse(best_.record.token)}, run_{run} {}

  Result finish() && {
    for (std::size_t before = SIZE_MAX; plan_.departures() < before;) {
      before = plan_.departures();
      drop_delays();
    }
    for (std::size_t index = 0; index < plan_.delays.size(); ++index) shorten(index);
    return std::move(best_);
  }

 private:
  bool adopt(const Plan& candidate) {
    if (++runs_ > kMostRuns) return false;
    Result result = run_(candidate);
    if (result.inconclusive || result.record.token.empty() ||
        result.outcome_key() != best_.outcome_key()) {
      return false;
    }
    best_ = std::move(result);
    plan_ = *Plan::parse(best_.record.token);
    return true;
  }

  // In halves, then quarters, and so on, as in delta debugging.
  void drop_delays() {
    if (Plan unhurried = plan_; std::exchange(unhurried.eager, false)) adopt(unhurried);
    for (std::size_t run = std::max<std::size_t>(plan_.delays.size() / 2, 1); run > 0; run /= 2) {
      for (std::size_t from = 0; from < plan_.delays.size();) {
        Plan fewer = plan_;
        const auto first = fewer.delays.begin() + static_cast<std::ptrdiff_t>(from);
        const auto count = static_cast<std::ptrdiff_t>(std::min(run, fewer.delays.size() - from));
        fewer.delays.erase(first, first + count);
        if (!adopt(fewer)) from += run;
      }
    }
  }

  // The shortest delay that still does harm ends at the other party to the race.
  void shorten(std::size_t index) {
    const Plan whole = plan_;
    const Delay& delay = whole.delays[index];
    if (delay.mode == Delay::kOption) return;
    for (std::uint32_t low = 1, high = best_.record.passes[index] + 1; low < high;) {
      const std::uint32_t middle = (low + high) / 2;
      if (adopt(whole.with({delay.subject, Delay::kPasses, middle}))) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
  }

  Result best_;
  Plan plan_;
  const std::function<Result(const Plan&)>& run_;
  int runs_ = 0;
};

}  // namespace

Result shrink(Result found, const std::function<Result(const Plan&)>& run) {
  return Shrinker{std::move(found), run}.finish();
}

}  // namespace bucle::explore
