#pragma once

#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <ctime>

namespace bucle::io {

// The system's names for a thread, by which another can measure it.
struct SystemThread {
  pid_t id;
  clockid_t cpu_clock;

  static SystemThread current() {
    SystemThread self{static_cast<pid_t>(syscall(SYS_gettid)), {}};
    pthread_getcpuclockid(pthread_self(), &self.cpu_clock);
    return self;
  }
};

}  // namespace bucle::io
