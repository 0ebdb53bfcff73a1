#pragma once

#include "engine/session.h"
#include "trace/log.h"

namespace bucle::trace {

// Gives each realm of a program a recorder, and all of them one log.
class Tracer final : public engine::Tool {
 public:
  // `mutes` keeps the program's standard output for the trace alone.
  Tracer(const engine::Launch& launch, bool mutes) : launch_{launch}, mutes_{mutes} {}

  // What was recorded, once the host has returned. It has no threads if the program never began.
  Run finish(int exit_code);

 private:
  void attach(engine::Realm& realm, std::string_view name) override;
  void detach(engine::Realm& realm) override;

  const engine::Launch& launch_;
  bool mutes_;
  Log log_;
};

}  // namespace bucle::trace
