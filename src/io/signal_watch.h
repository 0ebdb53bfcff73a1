#pragma once

#include "io/poller_handle.h"
#include "io/system_port.h"
#include "loop/inbox.h"

namespace bucle::io {

// Turns one signal into steps of the loop for as long as it exists. It does not hold the loop.
class SignalWatch {
 public:
  // `arrived` may destroy the watch.
  SignalWatch(SystemPort& port, loop::Action arrived);
  ~SignalWatch();
  SignalWatch(const SignalWatch&) = delete;
  SignalWatch& operator=(const SignalWatch&) = delete;

  // Once.
  int start(int signal);

 private:
  SystemPort& port_;
  loop::Cause cause_;
  loop::Inbox inbox_;
  loop::Action arrived_;
  PollerHandle<uv_signal_t> handle_;
};

}  // namespace bucle::io
