#include "io/simulation/simulated_pool.h"

#include <algorithm>

#include "io/thread_pool.h"

namespace bucle::io {

void SimulatedPool::submit(loop::Loop& loop, Job job) {
  if (size_ == 0) size_ = ThreadPool::configured_size();
  Pacer& pacer = agenda_.pacer();
  const Pacer::Origin origin = pacer.locate(job.label);
  const loop::Cause cause = loop.announce(loop::StepKind::kIo, job.label);
  loop::KeepAlive keep_alive{loop.registry(), job.resource_type, cause};
  // A hash or a compression usually outlasts a run of file operations.
  const Pacer::Event effect = pacer.name(EventKind::kEffect, origin, !job.label.starts_with("fs."));
  const Pacer::Event callback = pacer.name(EventKind::kCallback, origin, false);
  queued_.push_back(
      {&loop, std::move(job), cause, std::move(keep_alive), effect, callback, agenda_.now()});
  start_queued();
}

void SimulatedPool::start_queued() {
  while (!queued_.empty() && started_.size() < size_) {
    const auto task = queued_.begin();
    started_.splice(started_.end(), queued_, task);
    task->pending = agenda_.offer(task->loop, task->effect, task->submitted,
                                  [this, task] { take_effect(task); });
  }
}

void SimulatedPool::take_effect(Tasks::iterator task) {
  if (works_inline_) {
    task->job.work();
    return offer_callback(task);
  }
  if (idle_helpers_.empty()) idle_helpers_.push_back(new HelperThread);
  task->blocked_on = idle_helpers_.back();
  idle_helpers_.pop_back();
  task->blocked_on->start(task->job.work);
  await_work(task);
}

void SimulatedPool::await_work(Tasks::iterator task) {
  if (!task->blocked_on->finishes()) {
    ever_blocked_ = true;
    return;
  }
  idle_helpers_.push_back(std::exchange(task->blocked_on, nullptr));
  offer_callback(task);
}

void SimulatedPool::offer_callback(Tasks::iterator task) {
  task->pending =
      agenda_.offer(task->loop, task->callback, task->submitted, [this, task] { call_back(task); });
}

void SimulatedPool::call_back(Tasks::iterator task) {
  task->loop->post(
      {[job = std::move(task->job), keep_alive = std::move(task->keep_alive)]() mutable {
         keep_alive.release();
         job.done();
       },
       task->cause});
  started_.erase(task);
  start_queued();
}

void SimulatedPool::look_at_blocked() {
  for (auto task = started_.begin(); task != started_.end(); ++task) {
    if (task->blocked_on != nullptr) await_work(task);
  }
}

bool SimulatedPool::has_blocked() const {
  return std::ranges::any_of(started_, [](const Task& task) { return task.blocked_on != nullptr; });
}

void SimulatedPool::abandon(const loop::Loop& loop) {
  std::erase_if(queued_, [&](const Task& task) { return task.loop == &loop; });
  for (auto next = started_.begin(); next != started_.end();) {
    const auto task = next++;
    if (task->loop != &loop) continue;
    agenda_.withdraw(task->pending);
    // As on the real pool, blocked work may still use what its thread owns.
    while (task->blocked_on != nullptr && !task->blocked_on->finishes()) {
    }
    started_.erase(task);
  }
  start_queued();
}

}  // namespace bucle::io
