#include "node/fs/file_times.h"

#include <array>
#include <map>
#include <mutex>

#include "node/fs/operation.h"

namespace bucle::node::fs {
namespace {

using loop::Duration;
using std::chrono::seconds;

enum Field { kAccessed, kModified, kChanged, kBorn, kFieldCount };

struct Stamp {
  std::optional<Duration> real;
  Duration shown{};
};

Duration real_present() { return std::chrono::system_clock::now().time_since_epoch(); }

// The kernel stamps files from a clock that lags by up to one tick.
const Duration kStart = real_present() - loop::milliseconds{10};

// One file's stamps, and then `change` if there was one. The kernel's coarse clock may not show it.
void translate(uv_stat_t& status, std::optional<Change> change) {
  static std::mutex mutex;
  static std::map<std::pair<std::uint64_t, std::uint64_t>, std::array<Stamp, kFieldCount>> files;
  const std::array fields{&status.st_atim, &status.st_mtim, &status.st_ctim, &status.st_birthtim};
  const Duration latest = real_present();
  const std::scoped_lock lock{mutex};
  for (int field = 0; field < kFieldCount; ++field) {
    uv_timespec_t& time = *fields[field];
    if (time.tv_sec < 0 || seconds{time.tv_sec} > std::chrono::ceil<seconds>(latest)) continue;
    const Duration real = seconds{time.tv_sec} + Duration{time.tv_nsec};
    if (real < kStart) continue;

    Stamp& stamp = files[{status.st_dev, status.st_ino}][field];
    if (change == Change::kTimesSet && field <= kModified) {
      stamp = {real, real};
    } else if (stamp.real != real || change == Change::kMade ||
               (change && (field == kModified || field == kChanged))) {
      stamp = {real, *virtual_present};
    }
    time = {stamp.shown / seconds{1}, (stamp.shown % seconds{1}).count()};
  }
}

void note(SystemCall&& status, Change change) {
  if (!status.failed()) translate(status->statbuf, change);
}

}  // namespace

constinit thread_local std::optional<Duration> virtual_present;

void note_change(int fd, Change change) { note(SystemCall{uv_fs_fstat, fd}, change); }

void note_change(const char* path, Change change) {
  note(SystemCall{change == Change::kMade ? uv_fs_lstat : uv_fs_stat, path}, change);
}

void show_virtual_times(uv_stat_t& status) {
  if (virtual_present) translate(status, {});
}

}  // namespace bucle::node::fs
