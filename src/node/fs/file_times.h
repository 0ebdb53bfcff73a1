#pragma once

#include <uv.h>

#include <optional>

#include "loop/time.h"

// In virtual time, a file that changes during the run shows the program's calendar and not the
// kernel's. Otherwise a lock file would look stale, or from the future, as soon as it was made.
// The files themselves keep their real times.
namespace bucle::node::fs {

enum class Change { kMade, kWritten, kTimesSet };

// The program's calendar for the file operation that this thread is running, in virtual time.
extern constinit thread_local std::optional<loop::Duration> virtual_present;

void note_change(int fd, Change change);
void note_change(const char* path, Change change);
void show_virtual_times(uv_stat_t& status);

// For an operation on `file` that returned `result`, which is negative if it failed.
int noted(int result, auto file, Change change) {
  if (result >= 0 && virtual_present) note_change(file, change);
  return result;
}

}  // namespace bucle::node::fs
