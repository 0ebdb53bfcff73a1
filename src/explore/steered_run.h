#pragma once

#include <memory>

#include "engine/session.h"
#include "explore/director.h"
#include "io/simulation/simulated_world.h"

namespace bucle::explore {

// One simulated run of a program, for the search or for a replay. There is one in a process.
class SteeredRun final : public Director, public engine::Tool {
 public:
  // The exit code of a program that would wait for ever.
  static constexpr int kExitStuck = 13;

  // Starts the engine with every source of randomness seeded. `plan` gives the seed and latency.
  SteeredRun(const Plan& plan, std::vector<std::string> v8_flags);

  Origin locate(std::string_view label) override;
  io::SimulatedWorld& world() { return world_; }
  // From now on the run may write only below `folder` and connect only to itself. `refuse` is
  // called when it tries otherwise, and does not return.
  void confine(std::string folder, std::move_only_function<void()> refuse);
  // From now on the run notes each `await`, to name those that are pending at its end.
  void name_awaits();
  const std::vector<std::string>& awaits() const { return record_.awaits; }
  // What the run has come to, once its host has returned.
  Record finish(int exit_code);

  // For lib/internal/explore/probe.ts.
  void note_error(std::string message, std::string site);

 private:
  void attach(engine::Realm& realm, std::string_view name) override;
  void detach(engine::Realm& realm) override;
  void stuck() override;
  void will_write(std::string_view path) override;
  void will_connect_outside(std::string_view address) override;
  void trespass(const std::string& deed);

  io::SimulatedWorld world_;
  engine::Realm* main_ = nullptr;
  std::string folder_;
  std::move_only_function<void()> refuse_;
  bool names_awaits_ = false;
  Record record_;
};

}  // namespace bucle::explore
