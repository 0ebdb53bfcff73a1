#pragma once

#include <string_view>

#include "loop/observer.h"

namespace bucle::engine {

// Hears of what leaves a thread or enters it without the loop's knowledge.
class Tap {
 public:
  // This thread's. A plain run has none.
  static inline constinit thread_local Tap* current = nullptr;
  // What the parent's tap called the start of this thread.
  static inline constinit thread_local loop::Cause started_by = loop::kNoCause;

  virtual ~Tap() = default;
  // The program writes to a standard stream. True if the bytes are to go no further.
  virtual bool wrote(int fd, std::string_view bytes) = 0;
  // A message leaves for another thread, whose tap gets the result in the step that takes it.
  virtual loop::Cause sent(std::string_view api) = 0;
  virtual void received(loop::Cause cause) = 0;
};

}  // namespace bucle::engine
