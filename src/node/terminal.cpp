// What a descriptor is connected to.
#include <sys/ioctl.h>
#include <uv.h>

#include "engine/binding.h"

namespace bucle::node {
namespace {

using engine::bind;
using engine::Realm;

std::string_view descriptor_type(int descriptor) {
  switch (uv_guess_handle(descriptor)) {
    case UV_TTY:
      return "TTY";
    case UV_FILE:
      return "FILE";
    case UV_NAMED_PIPE:
      return "PIPE";
    case UV_TCP:
      return "TCP";
    case UV_UDP:
      return "UDP";
    default:
      return "UNKNOWN";
  }
}

// Columns and rows, or a negative errno.
Value window_size(Realm& realm, int descriptor) {
  winsize size{};
  if (ioctl(descriptor, TIOCGWINSZ, &size) != 0) return to_js(realm, -errno);
  return make_array(realm, size.ws_col, size.ws_row);
}

const engine::BindingModule kTerminal{
    "terminal", {bind<descriptor_type>("descriptorType"), bind<window_size>("windowSize")}};

}  // namespace
}  // namespace bucle::node
