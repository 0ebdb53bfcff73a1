#include "explore/scratch.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <random>

namespace bucle::explore {

namespace fs = std::filesystem;

RunFolder::RunFolder(const engine::Launch& launch) {
  std::error_code ignored;
  const fs::path parent = fs::weakly_canonical(fs::temp_directory_path(ignored), ignored);
  const fs::path program =
      fs::weakly_canonical(launch.args.empty() ? "." : launch.args[0], ignored);
  // Only a folder that this process made is safe to use, so a name that is taken is passed over.
  std::minstd_rand names(fs::hash_value(program));
  do {
    char name[sizeof "bucle-12345678"];
    std::snprintf(name, sizeof name, "bucle-%08x", static_cast<unsigned>(names()));
    path_ = parent / name;
    if (mkdir(path_.c_str(), S_IRWXU) == 0) return;
  } while (errno == EEXIST);
  std::perror(("bucle: cannot make the run's temporary folder " + path_).c_str());
  _exit(2);
}

RunFolder::~RunFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

void RunFolder::adopt() const { setenv("TMPDIR", path_.c_str(), 1); }

void RunFolder::empty() const {
  std::error_code ignored;
  // The program may have removed the folder itself.
  if (mkdir(path_.c_str(), S_IRWXU) == 0) return;
  for (const auto& entry : fs::directory_iterator{path_, ignored}) fs::remove_all(entry, ignored);
}

int memory_file(const char* name) {
  const int file = memfd_create(name, MFD_CLOEXEC);
  fcntl(file, F_SETFL, O_APPEND);
  return file;
}

off_t size_of(int file) { return lseek(file, 0, SEEK_END); }

std::string take_contents(int file) {
  std::string contents(static_cast<std::size_t>(size_of(file)), '\0');
  if (contents.empty()) return contents;
  std::ignore = pread(file, contents.data(), contents.size(), 0);
  std::ignore = ftruncate(file, 0);
  return contents;
}

}  // namespace bucle::explore
