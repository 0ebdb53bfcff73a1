#include "loop/timer_lists.h"

#include <algorithm>
#include <utility>

namespace bucle::loop {

TimerLists::Slot TimerLists::add(std::int64_t start, std::int32_t duration, bool referenced,
                                 Cause cause) {
  Slot slot = first_free_;
  if (slot == kNone) {
    slot = static_cast<Slot>(timers_.size());
    // Room that is never touched costs nothing, while each move touches all of it again.
    if (slot == timers_.capacity()) timers_.reserve(8 * timers_.size());
    timers_.emplace_back();
  } else {
    first_free_ = timers_[slot].next;
  }
  const auto found = by_duration_.find(duration);
  Timer& timer = timers_[slot];
  timer.start = start;
  timer.list = found != by_duration_.end() ? found->second : add_list(duration, start);
  timer.cause = cause;
  timer.referenced = referenced;
  referenced_ += referenced ? 1 : 0;
  append(slot);
  return slot;
}

void TimerLists::restart(Slot slot, std::int64_t start) {
  unlink(slot);
  timers_[slot].start = start;
  append(slot);
}

void TimerLists::remove(Slot slot) {
  const ListId id = timers_[slot].list;
  take(slot);
  if (lists_[id].first == kNone) drop_list(id);
}

void TimerLists::set_referenced(Slot slot, bool referenced) {
  referenced_ = referenced_ - timers_[slot].referenced + (referenced ? 1 : 0);
  timers_[slot].referenced = referenced;
}

TimerLists::Slot TimerLists::first_due(std::int64_t now) {
  for (; has_expired(0, now); leave_list()) {
    if (const Slot slot = enter_list(now); slot != kNone) return slot;
  }
  return kNone;
}

TimerLists::Slot TimerLists::enter_list(std::int64_t now) {
  if (!has_expired(0, now)) return kNone;
  emptying_ = heap_.front();
  return due_in(lists_[emptying_], now);
}

void TimerLists::leave_list() {
  if (empty() || heap_.front() != emptying_) return;
  List& list = lists_[emptying_];
  if (list.first == kNone) return drop_list(emptying_);
  list.expiry = timers_[list.first].start + list.duration;
  list.sequence = ++sequence_;
  settle(std::exchange(emptying_, kFree));
}

void TimerLists::leave_list_if_spent() {
  if (emptying_ != kFree && lists_[emptying_].first == kNone) drop_list(emptying_);
}

bool TimerLists::falls_due_at(std::int64_t time, std::size_t from) const {
  if (!has_expired(from, time)) return false;
  const List& list = lists_[heap_[from]];
  constexpr int kMostLooks = 16;
  Slot slot = list.first;
  for (int looks = 0; slot != kNone && looks < kMostLooks; ++looks, slot = timers_[slot].next) {
    if (timers_[slot].start + list.duration == time) return true;
  }
  return falls_due_at(time, 2 * from + 1) || falls_due_at(time, 2 * from + 2);
}

TimerLists::Outlook TimerLists::outlook(std::int64_t now) const {
  if (!has_expired(0, now)) return {};
  if (heap_.front() != emptying_) return {.goes_on = true};
  const Slot next = due_in(lists_[emptying_], now);
  return {next, next != kNone || has_expired(1, now) || has_expired(2, now)};
}

inline bool TimerLists::has_expired(std::size_t heap_index, std::int64_t now) const {
  return heap_index < heap_.size() && lists_[heap_[heap_index]].expiry <= now;
}

inline TimerLists::Slot TimerLists::due_in(const List& list, std::int64_t now) const {
  const bool is_due = list.first != kNone && timers_[list.first].start + list.duration <= now;
  return is_due ? list.first : kNone;
}

void TimerLists::take(Slot slot) {
  unlink(slot);
  Timer& timer = timers_[slot];
  referenced_ -= timer.referenced;
  timer.list = kFree;
  timer.next = std::exchange(first_free_, slot);
}

TimerLists::ListId TimerLists::add_list(std::int32_t duration, std::int64_t start) {
  if (free_lists_.empty()) {
    free_lists_.push_back(static_cast<ListId>(lists_.size()));
    lists_.emplace_back();
  }
  const ListId id = free_lists_.back();
  free_lists_.pop_back();
  const auto heap_index = static_cast<std::uint32_t>(heap_.size());
  lists_[id] = {start + duration, ++sequence_, duration, heap_index, kNone, kNone};
  by_duration_.emplace(duration, id);
  heap_.push_back(id);
  settle(id);
  return id;
}

void TimerLists::drop_list(ListId id) {
  if (id == emptying_) emptying_ = kFree;
  by_duration_.erase(lists_[id].duration);
  free_lists_.push_back(id);
  const ListId last = heap_.back();
  heap_.pop_back();
  if (last == id) return;
  place(last, lists_[id].heap_index);
  settle(last);
}

inline void TimerLists::append(Slot slot) {
  Timer& timer = timers_[slot];
  List& list = lists_[timer.list];
  timer.previous = list.last;
  timer.next = kNone;
  (list.last == kNone ? list.first : timers_[list.last].next) = slot;
  list.last = slot;
}

inline void TimerLists::unlink(Slot slot) {
  const Timer& timer = timers_[slot];
  List& list = lists_[timer.list];
  (timer.previous == kNone ? list.first : timers_[timer.previous].next) = timer.next;
  (timer.next == kNone ? list.last : timers_[timer.next].previous) = timer.previous;
}

inline bool TimerLists::expires_before(ListId left, ListId right) const {
  const List& first = lists_[left];
  const List& second = lists_[right];
  return first.expiry != second.expiry ? first.expiry < second.expiry
                                       : first.sequence < second.sequence;
}

void TimerLists::place(ListId id, std::uint32_t index) {
  heap_[index] = id;
  lists_[id].heap_index = index;
}

// Moves a list up or down the heap to where its expiry belongs.
void TimerLists::settle(ListId id) {
  std::uint32_t index = lists_[id].heap_index;
  while (index > 0 && expires_before(id, heap_[(index - 1) / 2])) {
    place(heap_[(index - 1) / 2], index);
    index = (index - 1) / 2;
  }
  for (std::uint32_t child = 2 * index + 1; child < heap_.size(); child = 2 * index + 1) {
    if (child + 1 < heap_.size() && expires_before(heap_[child + 1], heap_[child])) ++child;
    if (!expires_before(heap_[child], id)) break;
    place(heap_[child], index);
    index = child;
  }
  place(id, index);
}

}  // namespace bucle::loop
