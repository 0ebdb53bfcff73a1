#pragma once

#include "engine/session.h"

namespace bucle::trace {

// Makes a SIGINT or SIGTERM that would end the process stop the program instead, so that a tool
// can still report. A second one ends the process. There is one in a process.
class Interruption final : public engine::Tool {
 public:
  // The signal that stopped the program, or zero.
  static int signal();
  // Ends the process by that signal, if there was one, as its parent expects.
  static void pass_on();

 private:
  void attach(engine::Realm& realm, std::string_view name) override;
  void detach(engine::Realm& realm) override;
};

}  // namespace bucle::trace
