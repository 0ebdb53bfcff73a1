#include "loop/loop.h"

#include <algorithm>

namespace bucle::loop {

void Loop::offer(std::shared_ptr<MessageSource> source) {
  for (const std::size_t waiting = source->waiting(false); source->turns_ < waiting;) {
    auto deliver = [source] {
      --source->turns_;
      if (source->waiting(false) > 0) source->deliver();
    };
    post({std::move(deliver), source->cause(source->turns_++), StepKind::kMessage});
  }
}

Duration Loop::idle_time_at(Time now) const {
  const std::int64_t stored = idle_.load(std::memory_order_relaxed);
  return stored >= 0 ? Duration{stored} : now - Duration{~stored};
}

void Loop::poll() {
  seams_.port.poll(Duration::zero());
  if (!alarms_.empty()) post_due_alarms();
}

void Loop::wait(Time deadline) {
  const Time first_alarm = alarms_.empty() ? kNever : alarms_.begin()->first;
  const Duration idle_before = idle_time();
  const Duration busy = clock().now() - idle_before;
  idle_.store(~busy.count(), std::memory_order_relaxed);
  clock().wait(seams_.port, std::min({deadline, first_alarm, limit_}));
  idle_.store((clock().now() - busy).count(), std::memory_order_relaxed);
  if (!alarms_.empty()) post_due_alarms();
}

void Loop::post_due_alarms() {
  const Time now = clock().now();
  while (!alarms_.empty() && alarms_.begin()->first <= now) {
    post(std::move(alarms_.extract(alarms_.begin()).mapped()));
  }
}

}  // namespace bucle::loop
