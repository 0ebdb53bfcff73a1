#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <vector>

#include "loop/completion.h"
#include "loop/time.h"

namespace bucle::io {

// How other threads reach a loop. Letters are opened on the loop's thread during a poll, in the
// order sent; like a poller's callbacks, they only record completions. Shared, since a sender may
// outlive the loop.
class Mailbox {
 public:
  // From any thread. False, with the letter dropped, once the mailbox is closed.
  bool send(loop::Action letter);

  // The rest is for the loop's thread.
  bool has_letters() const { return has_letters_.load(std::memory_order_acquire); }
  bool open_letters();
  // Sleeps until there is a letter or `timeout` has passed.
  void wait(loop::Duration timeout);
  // While the loop sleeps in the poller instead, senders call `ring`. False if a letter is here.
  bool begin_sleep_elsewhere(loop::Action& ring);
  void end_sleep_elsewhere();
  void close();

 private:
  std::mutex mutex_;
  std::condition_variable arrived_;
  std::vector<loop::Action> letters_;
  std::vector<loop::Action> opening_;  // Kept for its capacity.
  std::atomic<bool> has_letters_ = false;
  loop::Action* ring_ = nullptr;
  bool waiting_ = false;
  bool closed_ = false;
};

}  // namespace bucle::io
