#include "engine/cpu_profile_tool.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <ctime>
#include <filesystem>

#include "engine/output.h"
#include "engine/profiles.h"

namespace bucle::engine {
namespace {

namespace fs = std::filesystem;

struct Recording {
  std::optional<std::uint32_t> id;
  fs::path file;
};

// As Node names them: CPU.DATE.TIME.PID.THREAD.NUMBER.cpuprofile.
std::string default_name(int thread, int number) {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  char moment[32];
  std::strftime(moment, sizeof moment, "%Y%m%d.%H%M%S", localtime_r(&now, &local));
  char name[128];
  std::snprintf(name, sizeof name, "CPU.%s.%d.%d.%03d.cpuprofile", moment, getpid(), thread,
                number);
  return name;
}

// Returns zero or a negative errno.
int write_file(const fs::path& file, std::string_view text) {
  std::error_code reported_by_open;
  fs::create_directories(file.parent_path(), reported_by_open);
  const int fd = open(file.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (fd < 0) return -errno;
  const int status = write_fully(fd, text);
  close(fd);
  return status;
}

}  // namespace

void CpuProfileTool::attach(Realm& realm, std::string_view name) {
  const Launch& launch = realm.session().launch;
  if (!launch.option("--cpu-prof")) return;
  const int number = ++profiles_begun_;
  // Workers and windows have a number in their name.
  const std::string digits{name.substr(std::min(name.find_first_of("0123456789"), name.size()))};
  const auto thread = static_cast<int>(std::strtol(digits.c_str(), nullptr, 10));
  fs::path file = launch.option("--cpu-prof-name").value_or(default_name(thread, number));
  // One given name would make each realm overwrite the last.
  if (launch.option("--cpu-prof-name") && number > 1) {
    file.replace_extension(std::to_string(number) + file.extension().string());
  }

  Recording& recording = realm.state<Recording>();
  std::error_code reported_by_open;
  // Absolute, since the program may change its folder.
  recording.file =
      fs::absolute(launch.option("--cpu-prof-dir").value_or(".") / file, reported_by_open);
  const std::string interval = launch.option("--cpu-prof-interval").value_or("1000");
  recording.id = realm.state<CpuProfiles>().start(std::max(std::stoi(interval), 1));
}

void CpuProfileTool::detach(Realm& realm) {
  const Recording& recording = realm.state<Recording>();
  if (!recording.id) return;
  const int status = write_file(recording.file, realm.state<CpuProfiles>().stop(*recording.id));
  if (status == 0) return;
  write_fully(STDERR_FILENO, "bucle: cannot write the CPU profile " + recording.file.string() +
                                 ": " + std::strerror(-status) + "\n");
}

}  // namespace bucle::engine
