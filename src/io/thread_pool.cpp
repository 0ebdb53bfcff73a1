#include "io/thread_pool.h"

#include <uv.h>

#include <algorithm>
#include <cstdlib>
#include <thread>

namespace bucle::io {
namespace {

constexpr std::chrono::microseconds kPatience{500};
// Beside a task this long, which may well be blocked, waking another thread is cheap.
constexpr std::chrono::microseconds kSlowTask{50};
constexpr int kTasksToForgetASlowOne = 8;

constinit std::atomic<ThreadPool*> made_pool = nullptr;

}  // namespace

ThreadPool& ThreadPool::shared() {
  static auto* const pool = made_pool = new ThreadPool;
  return *pool;
}

ThreadPool* ThreadPool::if_in_use() { return made_pool; }

std::size_t ThreadPool::configured_size() {
  const char* setting = std::getenv("UV_THREADPOOL_SIZE");
  return setting == nullptr ? 4 : std::clamp(std::strtoul(setting, nullptr, 10), 1UL, 1024UL);
}

ThreadPool::ThreadPool() : cores_{uv_available_parallelism()} {}

void ThreadPool::run(const void* owner, loop::Action task, loop::Cause cause) {
  Lock lock = acquire(mutex_);
  tasks_.push_back({owner, std::move(task), submitted_++, cause});
  call_help_and_unlock(lock);
}

std::size_t ThreadPool::cancel(const void* owner) {
  const std::scoped_lock lock{mutex_};
  return std::erase_if(tasks_, [owner](const Task& task) { return task.owner == owner; });
}

std::optional<ThreadPool::Backlog> ThreadPool::backlog(std::uint64_t from, std::uint64_t until) {
  const std::scoped_lock lock{mutex_};
  if (tasks_.empty() || busy_ < size_) return {};
  const Task& oldest = tasks_.front();
  Backlog backlog{{{oldest.owner, oldest.cause, oldest.number}}, submitted_, started_};
  auto task =
      std::ranges::lower_bound(tasks_, std::max(from, oldest.number + 1), {}, &Task::number);
  for (; task != tasks_.end() && task->number < until; ++task) {
    backlog.tasks.push_back({task->owner, task->cause, task->number});
  }
  return backlog;
}

void ThreadPool::call_help_and_unlock(Lock& lock) {
  const bool covered = call_pending_ || has_spinner_ || (has_lookout_ && is_crowded());
  if (tasks_.empty() || covered || busy_ == size_) return lock.unlock();
  call_pending_ = true;
  const bool all_taken = threads_ == busy_;
  if (all_taken) ++threads_;
  lock.unlock();
  if (all_taken) {
    std::thread{[this] { serve(); }}.detach();
  } else {
    called_.notify_one();
  }
}

// True if a task has waited all the while.
bool ThreadPool::look_out(Lock& lock) {
  has_lookout_ = true;
  const std::uint64_t submitted_before = submitted_;
  const bool called = called_.wait_for(lock, kPatience, [this] { return call_pending_; });
  has_lookout_ = false;
  return !called && !tasks_.empty() && tasks_.front().number < submitted_before;
}

void ThreadPool::await_task(Lock& lock) {
  if (tasks_.empty() && !has_spinner_) {
    has_spinner_ = true;
    const std::uint64_t seen = submitted_;
    lock.unlock();
    spinner_.spin_until([&] { return submitted_.load(std::memory_order_relaxed) != seen; });
    lock = acquire(mutex_);
    has_spinner_ = false;
  }
  for (;;) {
    call_pending_ = false;
    if (!tasks_.empty() && !is_crowded()) return;
    if (tasks_.empty() || has_lookout_) {
      called_.wait(lock, [this] { return call_pending_; });
    } else if (look_out(lock)) {
      return;
    }
  }
}

void ThreadPool::serve() {
  Lock lock{mutex_};
  started_.push_back(SystemThread::current());
  await_task(lock);
  for (;;) {
    loop::Action task = std::move(tasks_.front().run);
    tasks_.pop_front();
    ++busy_;
    call_help_and_unlock(lock);
    const auto began = std::chrono::steady_clock::now();
    task();
    task = nullptr;
    const bool was_slow = std::chrono::steady_clock::now() - began > kSlowTask;
    lock = acquire(mutex_);
    slowness_ = was_slow ? kTasksToForgetASlowOne : std::max(slowness_ - 1, 0);
    --busy_;
    if (tasks_.empty()) await_task(lock);
  }
}

}  // namespace bucle::io
