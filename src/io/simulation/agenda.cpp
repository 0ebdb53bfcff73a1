#include "io/simulation/agenda.h"

#include <algorithm>

namespace bucle::io {

using enum Pacer::Verdict;

Agenda::Id Agenda::offer(const void* thread, Pacer::Event event, loop::Time started,
                         loop::Action happen) {
  // Timers count whole milliseconds, so one of exactly the latency falls due a little after it.
  const loop::Time limit = started + latency_ + loop::microseconds{999};
  entries_.emplace_hint(entries_.end(), ++last_id_, Entry{thread, event, limit, std::move(happen)});
  return last_id_;
}

bool Agenda::is_held(Id id) const {
  const auto found = entries_.find(id);
  return found != entries_.end() && found->second.verdict == kHold;
}

bool Agenda::admits(Entry& entry) {
  if (entry.released) return true;
  entry.verdict = pacer_.judge(entry.event);
  return entry.verdict == kGo || clock_.now() > entry.limit;
}

void Agenda::run(Entries::iterator entry) {
  Entry taken = std::move(entries_.extract(entry).mapped());
  ++happened_;
  pacer_.happened(taken.event, taken.verdict == kHold);
  taken.happen();
}

bool Agenda::has_ready(const void* thread) {
  return std::ranges::any_of(
      entries_, [&](auto& entry) { return entry.second.thread == thread && admits(entry.second); });
}

void Agenda::run_ready(const void* thread) {
  bool passed_one = false;
  for (auto entry = entries_.begin(); entry != entries_.end();) {
    if (entry->second.thread != thread) {
      ++entry;
    } else if (!admits(entry->second)) {
      passed_one = true;
      ++entry;
    } else {
      const Id id = entry->first;
      run(entry);
      // What has just happened may be what an older event was held for.
      entry = std::exchange(passed_one, false) ? entries_.begin() : entries_.upper_bound(id);
    }
  }
}

bool Agenda::try_to_run(Id id) {
  const auto entry = entries_.find(id);
  if (!admits(entry->second)) return false;
  run(entry);
  return true;
}

bool Agenda::release_slow() {
  for (auto& [id, entry] : entries_) {
    if (entry.verdict == kWhenIdle && !std::exchange(entry.released, true)) return true;
  }
  return false;
}

loop::Time Agenda::first_limit() const {
  loop::Time first = loop::kNever;
  for (const auto& [id, entry] : entries_) {
    if (!entry.released) first = std::min(first, entry.limit);
  }
  return first;
}

void Agenda::release_first() {
  const loop::Time first = first_limit();
  for (auto& [id, entry] : entries_) {
    if (entry.limit == first && !std::exchange(entry.released, true)) return;
  }
}

}  // namespace bucle::io
