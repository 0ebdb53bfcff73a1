#pragma once

#include <deque>
#include <map>
#include <unordered_map>

#include "explore/dice.h"
#include "explore/places.h"
#include "explore/record.h"
#include "io/simulation/pacer.h"

namespace bucle::explore {

// Makes one run follow a plan: it names each event, holds those that the plan delays, and notes
// where the run could have gone otherwise. What to do about a stuck run or an effect on the
// outside is for a subclass to say.
class Director : public io::Pacer {
 public:
  // Before the program's first line.
  void follow(const Plan& plan);

  Origin locate(std::string_view label) override;
  Event name(io::EventKind kind, Origin origin, bool slow) override;
  Verdict judge(Event event) override;
  void happened(Event event, bool forced) override;
  void turned() override { pass(kTurn); }
  std::size_t choose(loop::Choice choice, std::size_t options) override;

  // A task that was scheduled from `origin` begins.
  void stepped(Origin origin);
  Places& places() { return places_; }
  Places::Id place_of(Origin origin) const { return origins_[origin].place; }

  // Fills in what the run has done so far.
  void summarize(Record& record) const;
  // The first operation that the plan names and the run has not had, in words, or nothing.
  std::string missing_operation() const;

 private:
  static constexpr Event kTurn = UINT32_MAX;
  static constexpr std::uint32_t kNotYet = UINT32_MAX;

  struct Source {
    std::string label;
    Places::Id place;
  };
  struct Entry {
    Origin origin;
    char kind;
    std::uint32_t occurrence;
    bool slow = false;
    const Delay* delay = nullptr;
    std::uint32_t ready_at = kNotYet;  // Indexes of `history_`.
    std::uint32_t happened_at = kNotYet;
    std::uint32_t option = 0;
    std::uint32_t options = 0;
    bool forced = false;
  };

  Event add(char kind, Origin origin);
  Name name_of(Event event) const;
  void pass(Event event);
  bool is_over(const Entry& entry) const;
  void summarize_delay(Event event, Plan& made, Record& record) const;

  Plan plan_;
  std::optional<Dice> dice_;
  std::deque<Delay> drawn_;
  // By the key of each name in the plan.
  std::unordered_map<std::string, const Delay*> delays_;
  std::unordered_map<std::string, Event> named_;

  Places places_;
  std::vector<Source> origins_;
  std::map<std::pair<std::string, Places::Id>, Origin> origin_ids_;
  std::unordered_map<std::string, std::uint32_t> occurrences_;
  std::vector<Entry> entries_;
  // Everything that has happened, in order: events, the program's tasks, and turns of a loop.
  std::vector<Event> history_;
  // How many turns there had been before each index of `history_`.
  std::vector<std::uint32_t> turns_before_{0};
  std::vector<Event> decided_;
};

}  // namespace bucle::explore
