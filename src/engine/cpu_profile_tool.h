#pragma once

#include <atomic>

#include "engine/session.h"

namespace bucle::engine {

// `--cpu-prof`: writes a profile of each realm whose launch has that flag, when the realm ends.
class CpuProfileTool final : public Tool {
 public:
  void attach(Realm& realm, std::string_view name) override;
  void detach(Realm& realm) override;

 private:
  std::atomic<int> profiles_begun_ = 0;
};

}  // namespace bucle::engine
