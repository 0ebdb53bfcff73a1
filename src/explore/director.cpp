#include "explore/director.h"

#include <algorithm>

#include "explore/words.h"

namespace bucle::explore {
namespace {

// A loop that never sleeps, such as one that polls from immediates, gets its event after this
// many turns. For a slow job it is fewer.
constexpr std::uint32_t kLongestHoldInTurns = 2000;
constexpr std::uint32_t kSlowJobInTurns = 200;
constexpr std::size_t kMostBranches = 20'000;
constexpr Director::Event kUnseen = UINT32_MAX;

}  // namespace

void Director::follow(const Plan& plan) {
  plan_ = plan;
  if (plan_.dice != 0) dice_.emplace(plan_.dice, plan_.dice_events);
  for (const Delay& delay : plan_.delays) {
    delays_[delay.subject.key()] = &delay;
    named_[delay.subject.key()] = kUnseen;
    if (delay.until) named_[delay.until->key()] = kUnseen;
  }
}

Director::Origin Director::locate(std::string_view label) {
  // Tokens allow few characters.
  std::string plain{label.empty() ? "task" : label};
  std::ranges::replace_if(
      plain, [](unsigned char c) { return std::isalnum(c) == 0 && c != '.'; }, '-');
  const Places::Id place = label == "main" ? Places::kUnknown : places_.here();
  const auto [known, is_new] =
      origin_ids_.try_emplace({plain, place}, static_cast<Origin>(origins_.size()));
  if (is_new) origins_.push_back({std::move(plain), place});
  return known->second;
}

Name Director::name_of(Event event) const {
  const Entry& entry = entries_[event];
  const Source& source = origins_[entry.origin];
  const Places::Place& place = places_[source.place];
  return {source.label, entry.kind, entry.occurrence, place.line, place.mark};
}

Director::Event Director::add(char kind, Origin origin) {
  const Source& source = origins_[origin];
  const auto event = static_cast<Event>(entries_.size());
  entries_.push_back(
      {origin, kind, ++occurrences_[source.label + kind + places_[source.place].mark]});
  if (named_.empty()) return event;
  const std::string key = name_of(event).key();
  if (const auto named = named_.find(key); named != named_.end()) named->second = event;
  if (const auto delay = delays_.find(key); delay != delays_.end()) {
    entries_.back().delay = delay->second;
  }
  return event;
}

Director::Event Director::name(io::EventKind kind, Origin origin, bool slow) {
  const Event event = add(static_cast<char>(kind), origin);
  Entry& entry = entries_[event];
  entry.slow = slow && !plan_.eager;
  if (const auto passes = dice_ ? dice_->hold(origin, place_of(origin)) : std::nullopt) {
    const Delay::Mode mode = *passes == Dice::kLongest ? Delay::kLongest : Delay::kPasses;
    entry.delay = &drawn_.emplace_back(Name{}, mode, *passes);
  }
  return event;
}

bool Director::is_over(const Entry& entry) const {
  const Delay& delay = *entry.delay;
  if (delay.mode == Delay::kPasses) return history_.size() - entry.ready_at >= delay.count;
  if (delay.mode != Delay::kUntil) return false;
  std::uint32_t since = entry.ready_at;
  if (delay.until) {
    const Event until = named_.at(delay.until->key());
    if (until == kUnseen || entries_[until].happened_at == kNotYet) return false;
    since = entries_[until].happened_at;
  }
  return turns_before_.back() - turns_before_[since] >= delay.count;
}

Director::Verdict Director::judge(Event event) {
  Entry& entry = entries_[event];
  if (entry.ready_at == kNotYet) entry.ready_at = static_cast<std::uint32_t>(history_.size());
  const std::uint32_t turns = turns_before_.back() - turns_before_[entry.ready_at];
  if (entry.delay == nullptr) {
    return entry.slow && turns < kSlowJobInTurns ? Verdict::kWhenIdle : Verdict::kGo;
  }
  if (is_over(entry)) return Verdict::kGo;
  entry.forced = turns >= kLongestHoldInTurns;
  return entry.forced ? Verdict::kGo : Verdict::kHold;
}

void Director::pass(Event event) {
  if (event != kTurn) entries_[event].happened_at = static_cast<std::uint32_t>(history_.size());
  history_.push_back(event);
  turns_before_.push_back(turns_before_.back() + (event == kTurn ? 1 : 0));
}

void Director::happened(Event event, bool forced) {
  Entry& entry = entries_[event];
  entry.forced |= forced;
  if (entry.kind != static_cast<char>(io::EventKind::kWake)) {
    places_.resume_from(place_of(entry.origin));
  }
  decided_.push_back(event);
  pass(event);
}

void Director::stepped(Origin origin) { pass(add(Name::kStep, origin)); }

std::size_t Director::choose(loop::Choice choice, std::size_t options) {
  if (options < 2) return 0;
  const Event event = add(Name::kChoice, locate(label_of(choice)));
  Entry& entry = entries_[event];
  const std::size_t option = entry.delay != nullptr ? entry.delay->count
                             : dice_                ? dice_->option(options)
                                                    : 0;
  entry.option = static_cast<std::uint32_t>(std::min(option, options - 1));
  entry.options = static_cast<std::uint32_t>(options);
  decided_.push_back(event);
  return entry.option;
}

void Director::summarize_delay(Event event, Plan& made, Record& record) const {
  const Entry& entry = entries_[event];
  const bool is_choice = entry.options > 0;
  if (is_choice ? entry.option == 0 : entry.delay == nullptr || entry.ready_at == kNotYet) return;
  const auto describe = [&](Event each) {
    return places_.describe(place_of(entries_[each].origin));
  };
  if (is_choice) {
    made.delays.push_back({name_of(event), Delay::kOption, entry.option});
    record.passes.push_back(0);
    record.words.push_back(sentence_for(made.delays.back(), describe(event), ""));
    return;
  }

  const auto end = std::min<std::size_t>(entry.happened_at, history_.size());
  const auto passes = static_cast<std::uint32_t>(end - entry.ready_at);
  const bool ran_out = entry.forced || entry.happened_at == kNotYet;
  if (entry.forced && entry.delay->mode == Delay::kPasses) record.futile = true;
  // A delay that let nothing pass changed nothing, unless it hurried a slow job.
  if (passes == 0 && !entry.slow && !ran_out) return;
  Delay delay{name_of(event), Delay::kUntil};
  std::size_t last = end;
  for (; last > entry.ready_at && history_[last - 1] == kTurn; --last) ++delay.count;
  if (last > entry.ready_at) delay.until = name_of(history_[last - 1]);
  if (ran_out) delay.mode = Delay::kLongest;
  record.passes.push_back(passes);
  record.words.push_back(
      sentence_for(delay, describe(event), delay.until ? describe(history_[last - 1]) : ""));
  made.delays.push_back(std::move(delay));
}

void Director::summarize(Record& record) const {
  Plan made{plan_.seed, plan_.latency, plan_.eager};
  for (Event event = 0; event < entries_.size(); ++event) summarize_delay(event, made, record);
  record.token = made.token();

  for (const Event event : decided_) {
    const Entry& entry = entries_[event];
    if (entry.forced) continue;
    record.truncated = record.branches.size() == kMostBranches;
    if (record.truncated) break;
    const std::uint32_t taken =
        entry.options > 0 ? entry.option : entry.happened_at - entry.ready_at;
    record.branches.push_back({name_of(event), taken, entry.options});
  }
  for (const Event event : history_) {
    if (event == kTurn) continue;
    record.order = record.order * 1099511628211U + std::hash<std::string>{}(name_of(event).key());
  }
}

std::string Director::missing_operation() const {
  for (const Delay& delay : plan_.delays) {
    for (const Name* name : {&delay.subject, delay.until ? &*delay.until : nullptr}) {
      if (name == nullptr || named_.at(name->key()) != kUnseen) continue;
      return noun_for(*name, name->line == 0 ? "" : "what was line " + std::to_string(name->line));
    }
  }
  return "";
}

}  // namespace bucle::explore
