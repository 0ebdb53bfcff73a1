#pragma once

#include <cstdint>
#include <optional>
#include <random>

namespace bucle::explore {

// Draws delays while a run goes on. Each seed first draws a style, since one kind of race needs
// a few long delays, another many short ones, and a third that one chain or one operation be slow.
class Dice {
 public:
  static constexpr std::uint32_t kLongest = UINT32_MAX;

  // `events` is about how many the run will have.
  Dice(std::uint32_t seed, std::uint32_t events);

  // How many things a new event lets pass, if it is held. `place` is where its causal chain was
  // last seen in the user's code.
  std::optional<std::uint32_t> hold(std::uint32_t operation, std::uint32_t place);
  std::size_t option(std::size_t options);

 private:
  double fraction() { return std::generate_canonical<double, 32>(random_); }

  std::minstd_rand random_;
  std::uint32_t seed_;
  double events_;
  double events_seen_ = 0;
  double hold_chance_;
  double longest_chance_;
  double option_chance_;
  enum class Favourite : std::uint8_t { kNone, kChain, kOperation };
  Favourite favourite_;
};

}  // namespace bucle::explore
