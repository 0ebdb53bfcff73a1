#include "explore/scratch.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <filesystem>

namespace bucle::explore {

namespace fs = std::filesystem;

std::string make_folder() {
  std::error_code ignored;
  std::string path =
      fs::weakly_canonical(fs::temp_directory_path(ignored), ignored) / "bucle-XXXXXX";
  if (mkdtemp(path.data()) != nullptr) return path;
  std::perror(("bucle: cannot make the runs' temporary folder " + path).c_str());
  _exit(2);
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
