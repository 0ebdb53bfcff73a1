#include "io/mailbox.h"

#include <utility>

#include "io/spinner.h"

namespace bucle::io {

bool Mailbox::send(loop::Action letter) {
  std::unique_lock lock = acquire(mutex_);
  if (closed_) return false;
  letters_.push_back(std::move(letter));
  has_letters_.store(true, std::memory_order_release);
  // Only the first letter of a sleep pays for a wake-up.
  if (ring_ != nullptr) (*std::exchange(ring_, nullptr))();
  if (std::exchange(waiting_, false)) {
    lock.unlock();
    arrived_.notify_one();
  }
  return true;
}

bool Mailbox::open_letters() {
  if (!has_letters()) return false;
  {
    const std::unique_lock lock = acquire(mutex_);
    opening_.swap(letters_);
    has_letters_.store(false, std::memory_order_relaxed);
  }
  for (loop::Action& letter : opening_) letter();
  opening_.clear();
  return true;
}

void Mailbox::wait(loop::Duration timeout) {
  std::unique_lock lock{mutex_};
  const auto has_letter = [this] { return !letters_.empty(); };
  waiting_ = true;
  if (timeout == loop::kNever) {
    arrived_.wait(lock, has_letter);
  } else {
    arrived_.wait_for(lock, timeout, has_letter);
  }
  waiting_ = false;
}

bool Mailbox::begin_sleep_elsewhere(loop::Action& ring) {
  const std::scoped_lock lock{mutex_};
  if (letters_.empty()) ring_ = &ring;
  return letters_.empty();
}

void Mailbox::end_sleep_elsewhere() {
  const std::scoped_lock lock{mutex_};
  ring_ = nullptr;
}

void Mailbox::close() {
  std::vector<loop::Action> unread;
  const std::scoped_lock lock{mutex_};
  closed_ = true;
  unread.swap(letters_);
}

}  // namespace bucle::io
