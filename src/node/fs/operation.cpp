#include "node/fs/operation.h"

namespace bucle::node::fs {

void declare_change(io::Port& port, const Path& path, OpenFlags flags) {
  if (flags.writes()) port.will_write(path.text);
}

void declare_change(io::Port& port, ChangedDescriptor descriptor) {
  SystemCall link{uv_fs_readlink, ("/proc/self/fd/" + std::to_string(descriptor.fd)).c_str()};
  if (!link.failed()) port.will_write(static_cast<const char*>(link->ptr));
}

}  // namespace bucle::node::fs
