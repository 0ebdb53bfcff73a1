#include "loop/real_clock.h"

#include <algorithm>
#include <thread>

namespace bucle::loop {
namespace {

// Zero where there is no counter, which makes every reading stale.
std::uint64_t cycles() {
#ifdef __x86_64__
  return __builtin_ia32_rdtsc();
#else
  return 0;
#endif
}

}  // namespace

RealClock::RealClock()
    : started_{std::chrono::steady_clock::now()},
      origin_{std::chrono::system_clock::now().time_since_epoch()},
      started_cycles_{cycles()} {}

Time RealClock::now() { return std::chrono::steady_clock::now() - started_; }

std::int64_t RealClock::millisecond() {
  const std::uint64_t count = cycles();
  if (count - read_at_cycles_ < fresh_for_cycles_) return millisecond_;

  const Time present = now();
  millisecond_ = whole_ms(present);
  // The counter is trusted for half of what is left of this millisecond, at its mean rate. An
  // impossible rate means that it jumped or ran on in a suspended machine, so it goes unused.
  constexpr double kMostCyclesPerNs = 6;
  const double rate =
      static_cast<double>(count - started_cycles_) / static_cast<double>(present.count() + 1);
  const Duration left = milliseconds{millisecond_ + 1} - present;
  read_at_cycles_ = count;
  fresh_for_cycles_ =
      rate > kMostCyclesPerNs
          ? 0
          : static_cast<std::uint64_t>(rate * static_cast<double>(left.count()) / 2);
  return millisecond_;
}

Duration RealClock::read_calendar() { return std::chrono::system_clock::now().time_since_epoch(); }

void RealClock::wait(Port& port, Time deadline) {
  port.poll(deadline == kNever ? kNever : std::max(deadline - now(), Duration::zero()));
}

void RealClock::sleep(Duration duration) { std::this_thread::sleep_for(duration); }

}  // namespace bucle::loop
