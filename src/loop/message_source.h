#pragma once

#include <cstddef>
#include <cstdint>

#include "loop/observer.h"

namespace bucle::loop {

// A queue of messages, such as a port's. Each message is one step, and `Loop::offer` says when.
class MessageSource {
 public:
  virtual ~MessageSource() = default;

  // How many messages can be delivered now. `midway` means that the last step was this source's
  // own. Unless it is midway and has some, the source offers itself again when more arrive.
  virtual std::size_t waiting(bool midway) = 0;
  // The cause of the message that has `index` others before it.
  virtual Cause cause(std::size_t index) = 0;
  // Delivers the oldest message, as a completion's action would.
  virtual void deliver() = 0;

 private:
  friend class Loop;
  friend class MessageRounds;
  friend class WebLoop;
  static inline constinit thread_local std::uint64_t made_ = 0;

  std::uint64_t rank_ = ++made_;
  std::size_t turns_ = 0;  // How many places it holds in the loop's queues.
};

}  // namespace bucle::loop
