#include "io/reaper.h"

#include <sys/wait.h>

namespace bucle::io {
namespace {

// A thread has a second port while it waits for a blocking child.
auto& reapers() {
  thread_local std::map<const SystemPort*, Reaper*> by_port;
  return by_port;
}

}  // namespace

std::shared_ptr<Reaper> Reaper::of(SystemPort& port) {
  const auto found = reapers().find(&port);
  return found != reapers().end() ? found->second->shared_from_this()
                                  : std::make_shared<Reaper>(port);
}

Reaper::Reaper(SystemPort& port) : port_{port}, handle_{allocate_handle<uv_signal_t>(this)} {
  reapers()[&port] = this;
  uv_signal_init(port.poller(), handle_.get());
  uv_signal_start(
      handle_.get(), [](uv_signal_t* handle, int) { static_cast<Reaper*>(handle->data)->reap(); },
      SIGCHLD);
}

Reaper::~Reaper() { reapers().erase(&port_); }

// Signals merge, and other threads have children too, so each of these is asked for by name.
void Reaper::reap() {
  const std::shared_ptr<Reaper> alive = shared_from_this();
  for (auto next = children_.begin(); next != children_.end();) {
    const auto child = next++;
    int status = 0;
    if (waitpid(child->first, &status, WNOHANG) <= 0) continue;
    children_.extract(child).mapped()(WIFSIGNALED(status) ? ChildExit{0, WTERMSIG(status)}
                                                          : ChildExit{WEXITSTATUS(status), 0});
  }
}

}  // namespace bucle::io
