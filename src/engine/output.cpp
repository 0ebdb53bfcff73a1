// Standard output and error. Writes are synchronous, so no way of ending can lose them.
#include "engine/output.h"

#include <poll.h>
#include <unistd.h>

#include <cerrno>

#include "engine/binding.h"
#include "engine/tap.h"

namespace bucle::engine {
namespace {

int write_tapped(int fd, std::string_view bytes) {
  return Tap::current != nullptr && Tap::current->wrote(fd, bytes) ? 0 : write_fully(fd, bytes);
}

std::int32_t write_output(Realm& realm, std::int32_t fd, Value data) {
  if (data->IsString()) return write_tapped(fd, to_utf8(realm.isolate(), data.As<v8::String>()));
  const Bytes bytes = bytes_of(data).value_or(Bytes{});
  return write_tapped(fd, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

bool is_terminal(std::int32_t fd) { return isatty(fd) != 0; }

const BindingModule kOutput{"output",
                            {bind<write_output>("write"), bind<is_terminal>("isTerminal")}};

}  // namespace

int write_fully(int fd, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(fd, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno == EAGAIN) {
      pollfd writable{fd, POLLOUT, 0};
      poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      return -errno;
    }
  }
  return 0;
}

}  // namespace bucle::engine
