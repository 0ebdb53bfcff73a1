#pragma once

#include <deque>
#include <map>
#include <optional>
#include <random>
#include <unordered_set>

#include "explore/record.h"

namespace bucle::explore {

struct Shard {
  std::size_t index = 0;
  std::size_t count = 1;
};

// Decides which plans to try: each event held back in turn; then, mixed, pairs of them, further
// delays on top of runs that showed a new order, delays drawn at random, and a walk through every
// order. Only that walk can finish, and the search is complete if it does.
class Search {
 public:
  struct Trial {
    enum Strategy : std::uint8_t { kSingle, kCombined, kRandom, kExhaustive };
    Strategy strategy;
    Plan plan;
    // For the walk: the branches before this one belong to other trials.
    std::size_t first_branch = 0;
  };

  // `natural` is the record of `plan`'s run. `budget` is how many runs there will be at most.
  Search(const Plan& plan, const Record& natural, std::size_t budget, Shard shard);

  // Nothing if it must first learn from the trials that are under way.
  std::optional<Trial> next();
  void learn(const Trial& trial, const Result& result);
  bool complete() const { return walk_is_whole_ && walk_is_over(); }
  bool walk_is_over() const { return walk_started_ && walk_.empty() && walks_under_way_ == 0; }

 private:
  // A run that others build on.
  struct Parent {
    Plan plan;
    std::vector<Branch> branches;
    std::vector<std::uint32_t> passes;
    std::size_t next_branch = 0;
    std::uint32_t next_option = 1;
  };

  std::optional<Trial> next_single();
  std::optional<Trial> next_pair();
  void add_pairs(const Delay& first, const std::vector<Branch>& branches);
  std::optional<Trial> next_combined();
  std::optional<Trial> next_exhaustive();
  Trial next_random();
  Plan vary(const Parent& parent);
  Delay hold(const Branch& branch);
  bool is_untried(const Plan& plan);
  std::size_t below(std::size_t bound) { return random_() % bound; }

  Plan natural_;
  std::size_t events_;
  std::size_t budget_;
  Shard shard_;
  std::mt19937 random_;
  std::size_t issued_ = 0;
  std::size_t kept_branches_ = 0;

  std::deque<Delay> singles_;
  std::multimap<std::uint64_t, std::pair<Delay, Delay>> pairs_;  // The most promising first.
  std::unordered_set<std::string> natural_events_;
  std::unordered_set<std::uint64_t> orders_;
  std::unordered_set<std::uint64_t> tried_;
  // By their number of delays: one, two, and more.
  std::vector<Parent> parents_[3];

  std::deque<Parent> walk_;
  std::size_t walks_under_way_ = 0;
  bool walk_started_ = false;
  bool walk_is_whole_ = true;
};

}  // namespace bucle::explore
