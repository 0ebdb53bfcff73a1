#pragma once

#include "loop/time.h"

namespace bucle::loop {

// The second seam, as the loop sees it. `io::Port` adds the operations.
class Port {
 public:
  virtual ~Port() = default;

  // Records finished operations as completions, waiting up to `timeout` (or `kNever`) for the
  // first. Runs no program code. Says whether it recorded any.
  virtual bool poll(Duration timeout) = 0;
  // Whether an operation will finish without the program's help. Virtual time must not skip it.
  virtual bool in_flight() const = 0;
};

}  // namespace bucle::loop
