#include "doctor/pool_watch.h"

#include <uv.h>

#include <algorithm>

#include "doctor/finding.h"
#include "io/thread_pool.h"

namespace bucle::doctor {
namespace {

// A few threads stand for a pool of any size.
constexpr std::size_t kMostMeters = 4;

}  // namespace

Duration PoolWatch::waited(std::uint64_t number) const {
  const auto mark = std::ranges::upper_bound(marks_, number, {}, &Mark::number);
  return mark != marks_.end() ? time_ - mark->time : Duration{};
}

void PoolWatch::check(const Listener& listener) {
  io::ThreadPool* pool = io::ThreadPool::if_in_use();
  if (pool == nullptr) return;
  const auto first_recent = std::ranges::lower_bound(marks_, time_ - kTooLong, {}, &Mark::time);
  const std::uint64_t overdue_until =
      first_recent == marks_.begin() ? 0 : std::prev(first_recent)->number;
  const auto backlog = pool->backlog(reported_until_, overdue_until);
  if (!backlog) {
    meters_.clear();
    return marks_.clear();
  }

  for (const auto& task : backlog->tasks) {
    if (task.number >= overdue_until) break;
    listener(task.owner, task.cause, waited(task.number), task.number >= reported_until_);
  }
  reported_until_ = std::max(reported_until_, overdue_until);

  const bool measuring = !meters_.empty();
  while (meters_.size() < std::min(backlog->threads.size(), kMostMeters)) {
    meters_.emplace_back(backlog->threads[meters_.size()]);
  }
  Duration worked{};
  for (ThreadMeter& meter : meters_) worked += meter.read(true) / std::ssize(meters_);
  // The pool's threads delay each other when they outnumber the cores. Other programs do not count.
  const auto threads = std::ssize(backlog->threads);
  static const std::ptrdiff_t cores = uv_available_parallelism();
  const Duration now = real_now();
  if (measuring)
    time_ += std::min(now - checked_at_, worked * threads / std::clamp(threads, 1Z, cores));
  checked_at_ = now;
  if (marks_.empty() || marks_.back().number < backlog->next_number) {
    marks_.push_back({backlog->next_number, time_});
  }
  while (marks_.front().number <= backlog->tasks.front().number) marks_.pop_front();
}

}  // namespace bucle::doctor
