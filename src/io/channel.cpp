#include "io/channel.h"

#include <fcntl.h>

namespace bucle::io {
namespace {

// Never one of the three standard descriptors, which libuv would not close.
int duplicate(int descriptor) {
  const int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, 3);
  return copy >= 0 ? copy : -errno;
}

}  // namespace

// libuv passes descriptors only inside handles. A pipe's handle can carry any.
int Channel::attach(int descriptor) {
  const int copy = duplicate(descriptor);
  if (copy < 0) return copy;
  attachment_ = new_stream_handle(network(), Kind::kPipe, nullptr);
  return open_stream_handle(attachment_.get(), copy);
}

int Channel::take_attachment() {
  const PollerHandle<uv_stream_t> carrier = new_stream_handle(network(), Kind::kPipe, nullptr);
  const int status = uv_accept(handle(), carrier.get());
  return status != 0 ? status : duplicate(descriptor_of(carrier.get()));
}

OrErrno<std::size_t> Channel::send_now(Pieces pieces) {
  return attachment_ ? 0 : SystemSocket::send_now(pieces);
}

}  // namespace bucle::io
