#pragma once

#include <algorithm>
#include <chrono>
#include <mutex>

namespace bucle::io {

// Waits a moment without sleeping, since putting a thread to sleep and waking it costs more than
// most file operations. After each wait in vain it skips twice as many turns, so it costs little
// when answers are slow or the other thread has no core to run on. For one thread at a time.
class Spinner {
 public:
  // False if it gave up, or did not try.
  template <typename Condition>
  bool spin_until(Condition met) {
    if (skips_left_ > 0) {
      --skips_left_;
      return false;
    }
    const auto deadline = std::chrono::steady_clock::now() + kLimit;
    while (!met()) {
      if (std::chrono::steady_clock::now() < deadline) continue;
      skips_left_ = penalty_;
      penalty_ = std::min(2 * penalty_ + 1, kMostSkips);
      return false;
    }
    penalty_ /= 2;
    return true;
  }

 private:
  static constexpr std::chrono::microseconds kLimit{30};
  static constexpr unsigned kMostSkips = 255;
  unsigned skips_left_ = 0;
  unsigned penalty_ = 0;
};

// For a mutex that is held for a few instructions, where sleeping at the first clash is a waste.
inline std::unique_lock<std::mutex> acquire(std::mutex& mutex) {
  for (int attempt = 0; attempt < 200; ++attempt) {
    if (mutex.try_lock()) return {mutex, std::adopt_lock};
  }
  return std::unique_lock{mutex};
}

}  // namespace bucle::io
