// Reads the files that a page asks of its origin, and refuses those outside the page's folder.
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdlib>

#include "engine/binding.h"

namespace bucle::web {
namespace {

using engine::Realm;

struct Reply {
  int error = 0;  // An errno. EXDEV stands for a file outside the folder.
  std::vector<std::uint8_t> bytes;
};

Reply read_all(const char* path, int flags) {
  constexpr std::size_t kFirstRead = std::size_t{64} * 1024;
  const int fd = open(path, O_RDONLY | O_CLOEXEC | flags);
  if (fd < 0) return {errno};
  Reply reply;
  std::size_t used = 0;
  for (ssize_t count = 1; count != 0 && reply.error == 0;) {
    if (used == reply.bytes.size()) reply.bytes.resize(std::max(2 * used, kFirstRead));
    count = read(fd, reply.bytes.data() + used, reply.bytes.size() - used);
    if (count < 0 && errno != EINTR) reply.error = errno;
    if (count > 0) used += static_cast<std::size_t>(count);
    if (used > v8::String::kMaxLength) reply.error = EFBIG;
  }
  close(fd);
  reply.bytes.resize(used);
  return reply;
}

// `folder` is a real path that ends in a slash.
Reply read_within(const std::string& folder, const std::string& path) {
  char real[PATH_MAX];
  if (path.contains('\0')) return {ENOENT};
  if (realpath(path.c_str(), real) == nullptr) return {errno};
  if (!(std::string{real} + '/').starts_with(folder)) return {EXDEV};
  // Opening a named pipe would otherwise wait for a writer.
  return read_all(real, O_NOFOLLOW | O_NONBLOCK);
}

// The bytes, or a negative errno.
Value to_value(Realm& realm, const Reply& reply) {
  if (reply.error != 0) return engine::to_js(realm, -reply.error);
  return engine::copy_to_js(realm.isolate(), reply.bytes);
}

Value read_now(Realm& realm, const std::string& folder, const std::string& path) {
  return to_value(realm, read_within(folder, path));
}

// A file that the command line names.
Value read_given(Realm& realm, const std::string& path) {
  return to_value(realm, read_all(path.c_str(), 0));
}

void read_later(Realm& realm, std::string folder, std::string path, engine::Callback done) {
  auto reply = std::make_unique<Reply>();
  Reply* result = reply.get();
  realm.port().submit({"fetch",
                       [result, folder = std::move(folder), path = std::move(path)] {
                         *result = read_within(folder, path);
                       },
                       [&realm, reply = std::move(reply), done = std::move(done)] {
                         done(to_value(realm, *reply));
                       }});
}

const engine::BindingModule kFolder{
    "folder",
    {engine::bind<read_given>("readGiven"), engine::bind<read_now>("readNow"),
     engine::bind<read_later>("readLater")}};

}  // namespace
}  // namespace bucle::web
