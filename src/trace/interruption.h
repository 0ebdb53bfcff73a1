#pragma once

#include <functional>

#include "engine/session.h"

namespace bucle::trace {

// Makes a SIGINT or SIGTERM that would end the process stop the program instead, so that a tool
// can still report. A second one ends the process. There is one in a process.
class Interruption final : public engine::Tool {
 public:
  // The engine cannot stop a program that is blocked in native code. If a signal or `--for` finds
  // it so, another thread calls `give_up` with the exit code, until that ends the process.
  explicit Interruption(std::function<void(int exit_code)> give_up)
      : give_up_{std::move(give_up)} {}

  // Whether `--for` stopped the program.
  static bool is_at_limit(engine::Realm& realm);
  // The signal that stopped the program, or zero.
  static int signal();
  // Ends the process by that signal, if there was one, as its parent expects.
  static void pass_on();

 private:
  void attach(engine::Realm& realm, std::string_view name) override;
  void detach(engine::Realm& realm) override;
  void watch() const;

  std::function<void(int exit_code)> give_up_;
};

}  // namespace bucle::trace
