#include "io/thread_pool.h"

#include <algorithm>
#include <cstdlib>
#include <thread>

namespace bucle::io {

ThreadPool& ThreadPool::shared() {
  static auto* const pool = new ThreadPool;
  return *pool;
}

std::size_t ThreadPool::configured_size() {
  const char* setting = std::getenv("UV_THREADPOOL_SIZE");
  return setting == nullptr ? 4 : std::clamp(std::strtoul(setting, nullptr, 10), 1UL, 1024UL);
}

void ThreadPool::run(const void* owner, loop::Action task) {
  std::unique_lock lock{mutex_};
  tasks_.push_back({owner, std::move(task)});
  if (tasks_.size() > idle_ && threads_ < size_) {
    ++threads_;
    std::thread{[this] { serve(); }}.detach();
  }
  if (idle_ == 0) return;
  lock.unlock();
  queued_.notify_one();
}

std::size_t ThreadPool::cancel(const void* owner) {
  const std::scoped_lock lock{mutex_};
  return std::erase_if(tasks_, [owner](const Task& task) { return task.owner == owner; });
}

void ThreadPool::serve() {
  std::unique_lock lock{mutex_};
  for (;;) {
    ++idle_;
    queued_.wait(lock, [this] { return !tasks_.empty(); });
    --idle_;
    loop::Action task = std::move(tasks_.front().run);
    tasks_.pop_front();
    lock.unlock();
    task();
    task = nullptr;
    lock.lock();
  }
}

}  // namespace bucle::io
