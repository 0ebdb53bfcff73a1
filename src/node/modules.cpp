// What the module loaders need from the file system, so that they need not load `fs`.
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdlib>

#include "engine/binding.h"

namespace bucle::node {
namespace {

using engine::bind;
using engine::Realm;
using engine::to_js;

// lib/internal/modules/files.ts has the same list.
enum Kind : std::int32_t { kMissing, kFile, kFolder, kLinkToFile };

std::int32_t kind_of(const std::string& path) {
  struct stat status{};
  if (path.contains('\0') || lstat(path.c_str(), &status) != 0) return kMissing;
  const bool linked = S_ISLNK(status.st_mode);
  if (linked && stat(path.c_str(), &status) != 0) return kMissing;
  if (S_ISDIR(status.st_mode)) return kFolder;
  return linked ? kLinkToFile : kFile;
}

// The text up to the end of `fd`, or a negative errno.
Value read_to_end(Realm& realm, int fd) {
  constexpr std::size_t kFirstRead = std::size_t{64} * 1024;
  struct stat status{};
  if (fstat(fd, &status) == 0 && status.st_size > v8::String::kMaxLength)
    return to_js(realm, -EFBIG);
  std::string text;
  for (ssize_t count = 1; count != 0;) {
    if (text.size() > v8::String::kMaxLength) return to_js(realm, -EFBIG);
    const std::size_t used = text.size();
    const std::size_t room = text.capacity() - used >= kFirstRead / 2 ? text.capacity() - used
                                                                      : std::max(used, kFirstRead);
    text.resize_and_overwrite(used + room, [&](char* data, std::size_t) {
      count = read(fd, data + used, room);
      return used + static_cast<std::size_t>(std::max<ssize_t>(count, 0));
    });
    if (count >= 0 || errno == EINTR) continue;
    if (errno != EAGAIN) return to_js(realm, -errno);
    pollfd readable{fd, POLLIN};
    poll(&readable, 1, -1);
  }
  return to_js(realm, text);
}

Value read_text(Realm& realm, const std::string& path) {
  if (path.contains('\0')) return to_js(realm, -ENOENT);
  const int fd = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (fd < 0) return to_js(realm, -errno);
  const Value text = read_to_end(realm, fd);
  close(fd);
  return text;
}

// A path that cannot be resolved, such as a pipe's under /dev/fd, stands for itself.
std::string real_path(const std::string& path) {
  char real[PATH_MAX];
  return realpath(path.c_str(), real) != nullptr ? real : path;
}

const engine::BindingModule kModules{"modules",
                                     {bind<kind_of>("kindOf"), bind<read_text>("readText"),
                                      bind<read_to_end>("readToEnd"), bind<real_path>("realPath")}};

}  // namespace
}  // namespace bucle::node
