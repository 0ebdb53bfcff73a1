#include "io/signal_watch.h"

#include "io/descriptors.h"

namespace bucle::io {

SignalWatch::SignalWatch(SystemPort& port, loop::Action arrived)
    : port_{port},
      cause_{port.loop().announce(loop::StepKind::kIo, "signal")},
      inbox_{port.loop(), cause_},
      arrived_{std::move(arrived)} {}

SignalWatch::~SignalWatch() {
  port_.loop().retract(cause_);
  if (!handle_) return;
  const int signal = handle_->signum;
  handle_.reset();
  reset_signal(signal);
}

int SignalWatch::start(int signal) {
  if (const int status = port_.start_poller()) return status;
  handle_ = allocate_handle<uv_signal_t>(this);
  uv_signal_init(port_.poller(), handle_.get());
  const uv_signal_cb record = [](uv_signal_t* handle, int) {
    auto* self = static_cast<SignalWatch*>(handle->data);
    self->inbox_.post([self] { self->arrived_(); });
  };
  return uv_signal_start(handle_.get(), record, signal);
}

}  // namespace bucle::io
