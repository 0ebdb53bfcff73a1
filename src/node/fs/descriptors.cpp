// Operations on open files.
#include <unistd.h>

#include "engine/tap.h"
#include "node/fs/file_times.h"
#include "node/fs/ledger.h"
#include "node/fs/operation.h"
#include "node/integer.h"

namespace bucle::node::fs {

namespace {

// An offset in a file. Negative means the current one.
using Position = Integer;

// The most that Linux moves in one call. It also keeps each count within an `int`.
constexpr std::size_t kMaxTransfer = 0x7ffff000;

uv_buf_t part_of(const HeldBytes& held, std::size_t offset, std::size_t size) {
  const engine::Bytes rest = held.bytes.subspan(std::min(offset, held.bytes.size()));
  return {reinterpret_cast<char*>(rest.data()), std::min({size, rest.size(), kMaxTransfer})};
}

template <auto Transfer>
int transfer(int fd, const HeldBytes& held, std::size_t offset, std::size_t size, Position at) {
  const uv_buf_t part = part_of(held, offset, size);
  return call(Transfer, fd, &part, 1U, at.value);
}

// Only a synchronous write runs on a thread that may have a tap.
int write(int fd, const HeldBytes& held, std::size_t offset, std::size_t size, Position at) {
  const uv_buf_t part = part_of(held, offset, size);
  engine::Tap* tap = engine::Tap::current;
  if (tap != nullptr && tap->wrote(fd, {part.base, part.len})) return static_cast<int>(part.len);
  return noted(transfer<uv_fs_write>(fd, held, offset, size, at), fd, Change::kWritten);
}

template <auto Transfer>
int transfer_many(int fd, const std::vector<HeldBytes>& list, Position at) {
  std::vector<uv_buf_t> parts;
  std::size_t room = kMaxTransfer;
  for (const HeldBytes& held : list) room -= parts.emplace_back(part_of(held, 0, room)).len;
  return call(Transfer, fd, parts.data(), static_cast<unsigned>(parts.size()), at.value);
}

int write_many(int fd, const std::vector<HeldBytes>& list, Position at) {
  return noted(transfer_many<uv_fs_write>(fd, list, at), fd, Change::kWritten);
}

int open(const Path& path, OpenFlags flags, std::uint32_t mode, const Tracking& tracking) {
  const int fd = call(uv_fs_open, path.c_str(), flags.bits, static_cast<int>(mode));
  if (fd >= 0 && tracking.ledger) tracking.ledger->opened(fd);
  if ((flags.bits & O_EXCL) != 0) return noted(fd, fd, Change::kMade);
  return (flags.bits & O_TRUNC) != 0 ? noted(fd, fd, Change::kWritten) : fd;
}

int close(int fd, const Tracking& tracking) {
  if (tracking.ledger) tracking.ledger->closed(fd);
  return call(uv_fs_close, fd);
}

template <auto Function>
int on_descriptor(int fd) {
  return call(Function, fd);
}

int ftruncate(int fd, std::int64_t size) {
  return noted(call(uv_fs_ftruncate, fd, size), fd, Change::kWritten);
}

// Closes a FileHandle's descriptor if the handle is collected, or its realm ends, while it is open.
struct DescriptorOwner final : engine::Resource {
  explicit DescriptorOwner(int owned) : fd{owned} {}
  ~DescriptorOwner() override {
    if (fd >= 0) ::close(fd);
  }
  int fd;
};

std::unique_ptr<DescriptorOwner> own(int fd, const Tracking& tracking) {
  if (tracking.ledger) tracking.ledger->closed(fd);
  return std::make_unique<DescriptorOwner>(fd);
}

void disown(DescriptorOwner& owner, const Tracking& tracking) {
  const int fd = std::exchange(owner.fd, -1);
  if (fd >= 0 && tracking.ledger) tracking.ledger->opened(fd);
}

const engine::BindingModule kDescriptors{
    "fs/descriptors",
    {
        operation<open, "fs.open">(),
        operation<close, "fs.close">(),
        operation<transfer<uv_fs_read>, "fs.read">(),
        operation<write, "fs.write">(),
        operation<transfer_many<uv_fs_read>, "fs.readv">(),
        operation<write_many, "fs.writev">(),
        operation<on_descriptor<uv_fs_fsync>, "fs.fsync">(),
        operation<on_descriptor<uv_fs_fdatasync>, "fs.fdatasync">(),
        operation<ftruncate, "fs.ftruncate">(),
        engine::bind<own>("own"),
        engine::bind<disown>("disown"),
    }};

}  // namespace
}  // namespace bucle::node::fs
