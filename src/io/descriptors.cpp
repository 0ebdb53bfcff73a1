#include "io/descriptors.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>
#include <uv.h>

#include <atomic>
#include <csignal>
#include <initializer_list>

namespace bucle::io {
namespace {

constexpr int kStandardCount = 3;
constinit std::atomic<bool> was_blocking[kStandardCount] = {};
constinit std::atomic<bool> endings_watched = false;
constinit std::atomic<void (*)(int)> first_ending = nullptr;

bool has_default_effect(int signal) {
  struct sigaction current{};
  sigaction(signal, nullptr, &current);
  return current.sa_handler == SIG_DFL;
}

void on_ending(int signal) {
  const auto handler = first_ending.exchange(nullptr);
  handler != nullptr ? handler(signal) : end_by_signal(signal);
}

void watch_endings() {
  endings_watched = true;
  for (const int signal : {SIGINT, SIGTERM}) {
    if (has_default_effect(signal)) reset_signal(signal);
  }
}

}  // namespace

void prepare_descriptors() {
  pollfd standard[kStandardCount] = {{STDIN_FILENO}, {STDOUT_FILENO}, {STDERR_FILENO}};
  poll(standard, kStandardCount, 0);
  for (const pollfd& each : standard) {
    if ((each.revents & POLLNVAL) != 0) open("/dev/null", O_RDWR);
  }
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur != limit.rlim_max) {
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
  }
}

void will_change_mode(int descriptor) {
  if (descriptor < 0 || descriptor >= kStandardCount) return;
  if ((fcntl(descriptor, F_GETFL) & O_NONBLOCK) == 0) was_blocking[descriptor] = true;
  watch_endings();
}

int reserve_standard_output() {
  const int reserved = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  return reserved;
}

void catch_first_ending(void (*handler)(int signal)) {
  first_ending = handler;
  watch_endings();
}

void end_by_signal(int signal) {
  restore_descriptors();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void restore_descriptors() {
  uv_tty_reset_mode();
  for (int descriptor = 0; descriptor < kStandardCount; ++descriptor) {
    if (was_blocking[descriptor])
      fcntl(descriptor, F_SETFL, fcntl(descriptor, F_GETFL) & ~O_NONBLOCK);
  }
}

void reset_signal(int signal) {
  if (signal == SIGPIPE || signal == SIGXFSZ) {
    std::signal(signal, SIG_IGN);
  } else if (endings_watched && (signal == SIGINT || signal == SIGTERM)) {
    std::signal(signal, on_ending);
  }
}

}  // namespace bucle::io
