#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "engine/callback.h"

namespace bucle::node::fs {

// A file operation, which runs the same whether the program waits for it or not.
class Work {
 public:
  virtual ~Work() = default;
  // Makes the next system call, on any thread. True once there is no other.
  virtual bool step() = 0;
  // Names the next step, or with `all_steps` the whole of what is left.
  virtual std::string_view label(bool all_steps) const = 0;
  // A negative number is an errno.
  virtual Value result(engine::Realm& realm) = 0;

  // Without `done`, does the work now and returns its result. With it, does the work in the pool.
  static Value perform(engine::Realm& realm, std::unique_ptr<Work> work,
                       std::optional<engine::Callback> done);

 private:
  static void submit(engine::Realm& realm, std::unique_ptr<Work> owned);

  engine::Callback done_;
  bool finished_ = false;
};

}  // namespace bucle::node::fs
