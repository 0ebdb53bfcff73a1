#include "doctor/thread_meter.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <ctime>
#include <string>
#include <utility>

namespace bucle::doctor {
namespace {

// The first part of a file of proc(5), or nothing.
std::string read_start_of(const std::string& path) {
  char text[128];
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return {};
  const ssize_t size = read(file, text, sizeof text);
  close(file);
  return {text, static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
}

}  // namespace

Duration time_without_cpu() {
  const std::string fields = read_start_of("/proc/thread-self/schedstat");
  return Duration{std::strtoll(fields.c_str() + (fields.find(' ') + 1), nullptr, 10)};
}

bool ThreadMeter::is_asleep() const {
  const std::string fields =
      read_start_of("/proc/self/task/" + std::to_string(thread_.id) + "/stat");
  return fields.contains(") S ") || fields.contains(") D ");
}

Duration ThreadMeter::read(bool or_asleep) {
  const Duration now = real_now();
  const Duration passed = now - std::exchange(read_at_, now);
  timespec used{};
  if (clock_gettime(thread_.cpu_clock, &used) != 0) return {};
  const Duration cpu = std::chrono::seconds{used.tv_sec} + Duration{used.tv_nsec};
  const Duration ran = cpu - std::exchange(cpu_, cpu);
  return or_asleep && is_asleep() ? passed : ran;
}

}  // namespace bucle::doctor
