#include "loop/loop.h"

#include <algorithm>

namespace bucle::loop {

Loop::AlarmId Loop::set_alarm(Time when, Completion completion) {
  return alarms_.emplace(AlarmId{when, ++alarms_set_}, std::move(completion)).first->first;
}

void Loop::poll() {
  seams_.port.poll(Duration::zero());
  if (!alarms_.empty()) post_due_alarms();
}

void Loop::wait(Time deadline) {
  const Time first_alarm = alarms_.empty() ? kNever : alarms_.begin()->first.first;
  const Time began = clock().now();
  clock().wait(seams_.port, std::min({deadline, first_alarm, limit_}));
  idle_time_ += clock().now() - began;
  if (!alarms_.empty()) post_due_alarms();
}

void Loop::post_due_alarms() {
  const Time now = clock().now();
  while (!alarms_.empty() && alarms_.begin()->first.first <= now) {
    post(std::move(alarms_.extract(alarms_.begin()).mapped()));
  }
}

}  // namespace bucle::loop
