#include "explore/dice.h"

#include <algorithm>
#include <cmath>

namespace bucle::explore {

Dice::Dice(std::uint32_t seed, std::uint32_t events)
    : random_{seed}, seed_{seed}, events_{static_cast<double>(std::max(events, 4U))} {
  random_.discard(4);
  // From about two delays in the run, as in PCT (Burckhardt et al., 2010), to every other event,
  // as in partial-order sampling (Yuan et al., 2018).
  const double fewest = std::min(2 / events_, 0.25);
  hold_chance_ = fewest * std::pow(0.5 / fewest, fraction());
  longest_chance_ = std::floor(fraction() * 3) / 2;
  option_chance_ = fraction() < 0.5 ? 0 : hold_chance_;
  const double style = fraction();
  favourite_ = style < 0.2   ? Favourite::kChain
               : style < 0.5 ? Favourite::kOperation
                             : Favourite::kNone;
}

std::optional<std::uint32_t> Dice::hold(std::uint32_t operation, std::uint32_t place) {
  // A program that retries until it is in time would otherwise never end.
  if (++events_seen_ > 4 * events_ + 50) return {};
  const auto is_one_in_four = [&](std::uint32_t id) {
    return (id + seed_) * 2654435761U >> 30 == 0;
  };
  double chance = hold_chance_;
  if (favourite_ == Favourite::kChain && is_one_in_four(place)) chance = 1;
  if (favourite_ == Favourite::kOperation) chance = is_one_in_four(operation) ? 0.5 : chance / 8;
  if (fraction() >= chance) return {};
  if (fraction() < longest_chance_) return kLongest;
  return static_cast<std::uint32_t>(std::pow(2 * events_, fraction()));
}

std::size_t Dice::option(std::size_t options) {
  return fraction() < option_chance_ ? 1 + random_() % (options - 1) : 0;
}

}  // namespace bucle::explore
