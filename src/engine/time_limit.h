#pragma once

#include <thread>

#include "engine/session.h"

namespace bucle::engine {

// The half of `--for` that the loop cannot do: it stops a program that is stuck in one callback.
class TimeLimit final : public Tool {
 public:
  void attach(Realm& realm, std::string_view name) override;
  void detach(Realm& realm) override;

 private:
  std::atomic<Realm*> watched_ = nullptr;
  std::jthread watchdog_;
};

}  // namespace bucle::engine
