#pragma once

#include <map>

#include "io/simulation/pacer.h"
#include "loop/clock.h"
#include "loop/completion.h"

namespace bucle::io {

// The events that could happen now. Each happens in a poll of its own thread, oldest first,
// unless the pacer holds it back. It can be held for `latency` from its operation's start.
class Agenda {
 public:
  using Id = std::uint64_t;
  static constexpr Id kNone = 0;

  Agenda(Pacer& pacer, loop::Clock& clock, loop::Duration latency)
      : pacer_{pacer}, clock_{clock}, latency_{latency} {}

  Pacer& pacer() const { return pacer_; }
  loop::Time now() const { return clock_.now(); }

  // `happen` only records, as a poller's callbacks do. It may offer and withdraw.
  Id offer(const void* thread, Pacer::Event event, loop::Time started, loop::Action happen);
  void withdraw(Id id) { entries_.erase(id); }
  bool is_held(Id id) const;

  bool has_ready(const void* thread);
  void run_ready(const void* thread);
  // For one event by itself. Says whether it happened.
  bool try_to_run(Id id);
  std::uint64_t happened() const { return happened_; }

  // For when no thread can run. The first frees the oldest event that waits only for that.
  bool release_slow();
  // When the first held event must happen, or `kNever`.
  loop::Time first_limit() const;
  void release_first();

 private:
  struct Entry {
    const void* thread;
    Pacer::Event event;
    loop::Time limit;
    loop::Action happen;
    Pacer::Verdict verdict = Pacer::Verdict::kGo;
    bool released = false;
  };
  using Entries = std::map<Id, Entry>;

  bool admits(Entry& entry);
  void run(Entries::iterator entry);

  Pacer& pacer_;
  loop::Clock& clock_;
  loop::Duration latency_;
  Entries entries_;
  Id last_id_ = kNone;
  std::uint64_t happened_ = 0;
};

}  // namespace bucle::io
