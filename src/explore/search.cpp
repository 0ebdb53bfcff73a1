#include "explore/search.h"

#include <algorithm>
#include <utility>

namespace bucle::explore {
namespace {

// Bounds the memory of a long search, at about 100 bytes a branch.
constexpr std::size_t kMostKeptBranches = 2'000'000;
// With no more events than this, the walk may well finish, so it gets half of the runs.
constexpr std::size_t kSmallProgram = 12;

}  // namespace

Search::Search(const Plan& plan, const Record& natural, std::size_t budget, Shard shard)
    : natural_{plan},
      events_{natural.branches.size()},
      budget_{budget},
      shard_{shard},
      random_{plan.seed},
      orders_{natural.order} {
  // Every line of the program gets its first try before any gets a second.
  std::vector<Branch> branches = natural.branches;
  std::ranges::shuffle(branches, random_);
  std::map<std::string, std::size_t> tries_at;
  std::multimap<std::size_t, Delay> by_round;
  for (const Branch& branch : branches) {
    const Name& name = branch.name;
    natural_events_.insert(name.key());
    std::size_t& tries = tries_at[name.label + name.kind + name.mark];
    if (branch.options == 0) by_round.emplace(tries++, Delay{name});
    for (std::uint32_t option = 1; option < branch.options; ++option) {
      by_round.emplace(tries++, Delay{name, Delay::kOption, option});
    }
  }
  for (std::size_t index = 0; auto& [round, delay] : by_round) {
    if (index++ % shard.count == shard.index) singles_.push_back(std::move(delay));
  }
  random_.seed(plan.seed + 7919 * shard.index + 1);
}

Delay Search::hold(const Branch& branch) {
  if (branch.options == 0) return {branch.name};
  return {branch.name, Delay::kOption, static_cast<std::uint32_t>(1 + below(branch.options - 1))};
}

std::optional<Search::Trial> Search::next() {
  if (walk_is_over() && (walk_is_whole_ || events_ == 0)) return {};
  const std::size_t slot = issued_ % 10;
  const std::size_t walk_slots = events_ <= kSmallProgram ? 5 : 1;
  std::optional<Trial> trial;
  // Single delays come first, but must not use up the budget of a large program.
  if (issued_ < budget_ / 3 || slot >= 8) trial = next_single();
  if (!trial && slot < walk_slots) trial = next_exhaustive();
  if (!trial && slot % 3 != 2 && slot != 4 && slot != 7) trial = next_pair();
  if (!trial && slot % 3 != 2) trial = next_combined();
  if (!trial && (slot % 3 != 2 || events_ <= kSmallProgram)) trial = next_exhaustive();
  if (!trial && (events_ > kSmallProgram || walks_under_way_ == 0)) trial = next_random();
  if (trial) ++issued_;
  return trial;
}

std::optional<Search::Trial> Search::next_single() {
  if (singles_.empty()) return {};
  Trial trial{Trial::kSingle, natural_.with(std::move(singles_.front()))};
  singles_.pop_front();
  return trial;
}

// Callbacks are left to `next_combined`: holding one is much like holding its job's effect, or
// the effect of the job that it starts. Twins from one line come first, as a quorum or a pool
// fails when several of a kind are late.
void Search::add_pairs(const Delay& first, const std::vector<Branch>& branches) {
  const auto counts = [](const Name& name) {
    return name.kind != 'c' && name.kind != Name::kChoice;
  };
  if (!counts(first.subject)) return;
  for (const Branch& branch : branches) {
    if (!counts(branch.name)) continue;
    const bool twins =
        branch.name.label == first.subject.label && branch.name.mark == first.subject.mark;
    const std::uint64_t rank = random_() >> (twins ? 2 : 0);
    pairs_.emplace(rank, std::pair{first, hold(branch)});
    if (pairs_.size() > budget_) pairs_.erase(std::prev(pairs_.end()));
  }
}

std::optional<Search::Trial> Search::next_pair() {
  while (!pairs_.empty()) {
    auto [first, second] = std::move(pairs_.extract(pairs_.begin()).mapped());
    Plan plan = natural_.with(std::move(first)).with(std::move(second));
    if (plan.delays.size() == 2 && is_untried(plan))
      return Trial{Trial::kCombined, std::move(plan)};
  }
  return {};
}

Plan Search::vary(const Parent& parent) {
  // A shorter delay: the longest one can carry the event past the moment when it does harm.
  if (const std::size_t which = below(parent.passes.size());
      parent.passes[which] > 1 && (below(4) == 0 || parent.branches.empty())) {
    const auto passes = static_cast<std::uint32_t>(1 + below(parent.passes[which] - 1));
    return parent.plan.with({parent.plan.delays[which].subject, Delay::kPasses, passes});
  }
  if (parent.branches.empty()) return parent.plan;
  // Of two draws, prefer an event that the natural run never had, and then an effect.
  const auto interest = [&](const Branch* branch) {
    return std::pair{!natural_events_.contains(branch->name.key()), branch->name.kind == 'e'};
  };
  const auto draw = [&] { return &parent.branches[below(parent.branches.size())]; };
  return parent.plan.with(hold(*std::ranges::max({draw(), draw()}, {}, interest)));
}

bool Search::is_untried(const Plan& plan) {
  std::uint64_t digest = 0;  // A sum, since the order of the delays means nothing.
  for (const Delay& delay : plan.delays) digest += std::hash<std::string>{}(delay.text());
  return tried_.insert(digest).second;
}

std::optional<Search::Trial> Search::next_combined() {
  constexpr int kAttempts = 40;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    const std::size_t draw = below(10);
    const std::vector<Parent>& parents = parents_[draw < 6 ? 0 : draw < 9 ? 1 : 2];
    if (parents.empty()) continue;
    Plan plan = vary(parents[below(parents.size())]);
    if (is_untried(plan)) return Trial{Trial::kCombined, std::move(plan)};
  }
  return {};
}

Search::Trial Search::next_random() {
  Plan plan = natural_;
  plan.eager = below(4) == 0;
  plan.dice = static_cast<std::uint32_t>(1 + below(INT32_MAX - 1));
  plan.dice_events = static_cast<std::uint32_t>(events_);
  return {Trial::kRandom, std::move(plan)};
}

// Breadth first, so by the number of steps away from the order in which nothing waits. A child
// lets one more thing pass one event, and varies only what is decided from there on.
std::optional<Search::Trial> Search::next_exhaustive() {
  if (!std::exchange(walk_started_, true)) {
    Plan root = natural_;
    root.eager = true;
    ++walks_under_way_;
    return Trial{Trial::kExhaustive, std::move(root)};
  }
  if (walk_.empty()) return {};
  Parent& parent = walk_.front();
  const std::size_t index = parent.next_branch;
  const Branch& branch = parent.branches[index];
  const bool is_choice = branch.options > 0;
  Trial trial{Trial::kExhaustive,
              parent.plan.with(is_choice ? Delay{branch.name, Delay::kOption, parent.next_option}
                                         : Delay{branch.name, Delay::kPasses, branch.taken + 1}),
              is_choice ? index + 1 : index};
  if (++parent.next_option >= branch.options) {
    parent.next_option = 1;
    parent.next_branch += parent.plan.delays.empty() ? shard_.count : 1;
  }
  if (parent.next_branch >= parent.branches.size()) {
    kept_branches_ -= parent.branches.size();
    walk_.pop_front();
  }
  ++walks_under_way_;
  return trial;
}

void Search::learn(const Trial& trial, const Result& result) {
  const Record& record = result.record;
  const bool has_room = kept_branches_ + record.branches.size() <= kMostKeptBranches;
  if (trial.strategy == Trial::kExhaustive) {
    --walks_under_way_;
    // A futile delay gave a run that the walk reaches by another path.
    if (record.futile) return;
    const std::size_t first = trial.plan.delays.empty() ? shard_.index : trial.first_branch;
    if (record.token.empty() || record.truncated || !has_room) walk_is_whole_ = false;
    if (!has_room || first >= record.branches.size()) return;
    walk_.push_back({trial.plan, record.branches, {}, first});
    kept_branches_ += record.branches.size();
    return;
  }
  if (trial.strategy == Trial::kSingle) add_pairs(trial.plan.delays[0], record.branches);
  if (record.token.empty() || !has_room || !orders_.insert(record.order).second) return;
  Plan made = *Plan::parse(record.token);
  constexpr std::size_t kMostDelaysToBuildOn = 6;
  if (made.delays.empty() || made.delays.size() > kMostDelaysToBuildOn) return;
  is_untried(made);
  kept_branches_ += record.branches.size();
  const std::size_t depth = std::min(made.delays.size(), std::size(parents_)) - 1;
  parents_[depth].push_back({std::move(made), record.branches, record.passes});
}

}  // namespace bucle::explore
