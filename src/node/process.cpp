// The operating system's process, for the `process` object.
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>
#include <v8-statistics.h>

#include <climits>
#include <cstdlib>

#include "engine/binding.h"

namespace bucle::node {
namespace {

using engine::bind;
using engine::Realm;

void stop(Realm& realm, std::int32_t code) { realm.stop(code); }
void abort_process() { std::abort(); }

// The folder, or a negative errno.
Value cwd(Realm& realm) {
  char path[PATH_MAX];
  return getcwd(path, sizeof path) != nullptr ? to_js(realm, path) : to_js(realm, -errno);
}

std::int32_t change_folder(const std::string& path) { return uv_chdir(path.c_str()); }

engine::Record memory_usage(Realm& realm) {
  v8::HeapStatistics heap;
  realm.isolate()->GetHeapStatistics(&heap);
  std::size_t resident = 0;
  uv_resident_set_memory(&resident);
  return engine::Record{realm}
      .set("rss", resident)
      .set("heapTotal", heap.total_heap_size())
      .set("heapUsed", heap.used_heap_size())
      .set("external", heap.external_memory())
      .set("arrayBuffers", heap.external_memory());
}

engine::Record resource_usage(Realm& realm, bool this_thread) {
  uv_rusage_t usage{};
  this_thread ? uv_getrusage_thread(&usage) : uv_getrusage(&usage);
  const auto microseconds = [](uv_timeval_t time) {
    return time.tv_sec * 1'000'000 + time.tv_usec;
  };
  return engine::Record{realm}
      .set("userCPUTime", microseconds(usage.ru_utime))
      .set("systemCPUTime", microseconds(usage.ru_stime))
      .set("maxRSS", usage.ru_maxrss)
      .set("sharedMemorySize", usage.ru_ixrss)
      .set("unsharedDataSize", usage.ru_idrss)
      .set("unsharedStackSize", usage.ru_isrss)
      .set("minorPageFault", usage.ru_minflt)
      .set("majorPageFault", usage.ru_majflt)
      .set("swappedOut", usage.ru_nswap)
      .set("fsRead", usage.ru_inblock)
      .set("fsWrite", usage.ru_oublock)
      .set("ipcSent", usage.ru_msgsnd)
      .set("ipcReceived", usage.ru_msgrcv)
      .set("signalsCount", usage.ru_nsignals)
      .set("voluntaryContextSwitches", usage.ru_nvcsw)
      .set("involuntaryContextSwitches", usage.ru_nivcsw);
}

engine::Record ids(Realm& realm) {
  std::vector<gid_t> groups(static_cast<std::size_t>(getgroups(0, nullptr)));
  groups.resize(
      static_cast<std::size_t>(getgroups(static_cast<int>(groups.size()), groups.data())));
  return engine::Record{realm}
      .set("pid", getpid())
      .set("ppid", getppid())
      .set("uid", getuid())
      .set("euid", geteuid())
      .set("gid", getgid())
      .set("egid", getegid())
      .set("groups", groups);
}

std::uint32_t swap_umask(std::optional<std::uint32_t> mask) {
  const mode_t previous = umask(mask.value_or(0));
  if (!mask) umask(previous);
  return previous;
}

std::uint64_t available_memory() { return uv_get_available_memory(); }
std::uint64_t constrained_memory() { return uv_get_constrained_memory(); }

// Each row is a negative errno, its name and its description.
std::vector<Value> system_errors(Realm& realm) {
  std::vector<Value> rows;
#define BUCLE_ROW(name, text) rows.push_back(make_array(realm, int{UV_##name}, #name, text));
  UV_ERRNO_MAP(BUCLE_ROW)
#undef BUCLE_ROW
  return rows;
}

const engine::BindingModule kProcess{
    "process",
    {bind<stop>("stop"), bind<abort_process>("abort"), bind<cwd>("cwd"),
     bind<change_folder>("chdir"), bind<memory_usage>("memoryUsage"),
     bind<resource_usage>("resourceUsage"), bind<ids>("ids"), bind<swap_umask>("umask"),
     bind<available_memory>("availableMemory"), bind<constrained_memory>("constrainedMemory"),
     bind<system_errors>("systemErrors")}};

}  // namespace
}  // namespace bucle::node
