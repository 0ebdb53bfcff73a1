#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <limits>
#include <vector>

#include "loop/observer.h"

namespace bucle::loop {

// Node's timers: one first-in, first-out list for each duration, and a heap of the lists.
// A due list is emptied of due timers before the next is looked at, so the order is not always
// that of the deadlines. All times are whole milliseconds.
class TimerLists {
 public:
  // Names a pending timer. Slots are small and reused, so the host can index an array by them.
  using Slot = std::uint32_t;
  static constexpr Slot kNone = std::numeric_limits<Slot>::max();

  struct Timer {
    std::int64_t start : 63;
    bool referenced : 1;
    Slot previous;
    Slot next;
    std::uint32_t list;
    Cause cause;
  };

  Slot add(std::int64_t start, std::int32_t duration, bool referenced, Cause cause);
  // Starts a pending timer again, behind the others of its duration.
  void restart(Slot slot, std::int64_t start);
  void remove(Slot slot);
  void set_referenced(Slot slot, bool referenced);

  // The timer to run next in a phase that began at `now`, or `kNone`.
  Slot first_due(std::int64_t now);
  // Its two halves. The first names the earliest list's first timer, if that is due. The second
  // puts that list back in its place among the others, or drops it if it is spent.
  Slot enter_list(std::int64_t now);
  void leave_list();
  void leave_list_if_spent();
  // Removes the timer that `first_due` named.
  void take(Slot slot);

  bool pending(Slot slot) const { return slot < timers_.size() && timers_[slot].list != kFree; }
  const Timer& operator[](Slot slot) const { return timers_[slot]; }
  std::size_t slots() const { return timers_.size(); }
  bool empty() const { return heap_.empty(); }
  std::size_t referenced() const { return referenced_; }
  // No timer is due before this. Requires `!empty()`.
  std::int64_t next_expiry() const { return lists_[heap_.front()].expiry; }
  // Whether a timer falls due at just this time. It looks only at the front of a long list.
  bool falls_due_at(std::int64_t time, std::size_t from = 0) const;

  // What lies ahead in a phase, as seen just after a timer has run.
  struct Outlook {
    Slot next_in_list = kNone;  // If it is due.
    bool goes_on = false;       // There is such a timer, or another list has expired.
  };
  Outlook outlook(std::int64_t now) const;

 private:
  using ListId = std::uint32_t;
  static constexpr ListId kFree = kNone;

  struct List {
    // As in Node, this is brought up to date only when the list is found due.
    std::int64_t expiry;
    std::uint64_t sequence;  // Settles ties between equal expiries.
    std::int32_t duration;
    std::uint32_t heap_index;
    Slot first;
    Slot last;
  };

  bool has_expired(std::size_t heap_index, std::int64_t now) const;
  Slot due_in(const List& list, std::int64_t now) const;
  ListId add_list(std::int32_t duration, std::int64_t start);
  void drop_list(ListId id);
  void append(Slot slot);
  void unlink(Slot slot);
  bool expires_before(ListId left, ListId right) const;
  void place(ListId id, std::uint32_t index);
  void settle(ListId id);

  std::vector<Timer> timers_;
  Slot first_free_ = kNone;
  ListId emptying_ = kFree;  // The list that was entered and not yet left.
  std::size_t referenced_ = 0;
  std::vector<List> lists_;
  std::vector<ListId> free_lists_;
  std::vector<ListId> heap_;
  boost::unordered_flat_map<std::int32_t, ListId> by_duration_;
  std::uint64_t sequence_ = 0;
};

}  // namespace bucle::loop
