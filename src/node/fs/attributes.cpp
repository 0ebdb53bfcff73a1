// Reading and changing what the file system records about a file.
#include <array>
#include <cstring>

#include "node/fs/file_times.h"
#include "node/fs/operation.h"

namespace bucle::node::fs {

// Numbers for an array that lib/ shares between calls, so it is filled only as a result is given:
// first with all of them as doubles, then with all of them as 64-bit integers.
struct Fields {
  static constexpr std::size_t kCount = 18;
  engine::Bytes target;
  std::array<std::int64_t, kCount> values;
  std::size_t unsigned_count;
};

}  // namespace bucle::node::fs

template <>
struct bucle::engine::Convert<bucle::node::fs::Fields> {
  static Value to(Realm& realm, const node::fs::Fields& fields) {
    std::array<double, node::fs::Fields::kCount> numbers;
    for (std::size_t index = 0; index < numbers.size(); ++index) {
      const std::int64_t value = fields.values[index];
      numbers[index] = index < fields.unsigned_count ? double(std::uint64_t(value)) : double(value);
    }
    if (fields.target.size() == sizeof numbers + sizeof fields.values) {
      std::memcpy(fields.target.data(), numbers.data(), sizeof numbers);
      std::memcpy(fields.target.data() + sizeof numbers, fields.values.data(),
                  sizeof fields.values);
    }
    return v8::Undefined(realm.isolate());
  }
};

namespace bucle::node::fs {
namespace {

Fields fields_of(const HeldBytes& target, std::size_t unsigned_count, auto... values) {
  return {target.bytes, {static_cast<std::int64_t>(values)...}, unsigned_count};
}

Outcome<Fields> status_from(SystemCall&& stat, const HeldBytes& target) {
  if (stat.failed()) return stat.error();
  show_virtual_times(stat->statbuf);
  const uv_stat_t& s = stat->statbuf;
  return fields_of(target, 10, s.st_dev, s.st_mode, s.st_nlink, s.st_uid, s.st_gid, s.st_rdev,
                   s.st_blksize, s.st_ino, s.st_size, s.st_blocks, s.st_atim.tv_sec,
                   s.st_atim.tv_nsec, s.st_mtim.tv_sec, s.st_mtim.tv_nsec, s.st_ctim.tv_sec,
                   s.st_ctim.tv_nsec, s.st_birthtim.tv_sec, s.st_birthtim.tv_nsec);
}

template <auto Function>
Outcome<Fields> stat(const Path& path, const HeldBytes& target) {
  return status_from(SystemCall{Function, path.c_str()}, target);
}

Outcome<Fields> fstat(int fd, const HeldBytes& target) {
  return status_from(SystemCall{uv_fs_fstat, fd}, target);
}

Outcome<Fields> statfs(const Path& path, const HeldBytes& target) {
  SystemCall stat{uv_fs_statfs, path.c_str()};
  if (stat.failed()) return stat.error();
  const auto& s = *static_cast<const uv_statfs_t*>(stat->ptr);
  return fields_of(target, 8, s.f_type, s.f_bsize, s.f_frsize, s.f_blocks, s.f_bfree, s.f_bavail,
                   s.f_files, s.f_ffree);
}

int access(const Path& path, int mode) { return call(uv_fs_access, path.c_str(), mode); }

const char* subject(const ChangedPath& path) { return path.c_str(); }

int subject(ChangedDescriptor descriptor) { return descriptor.fd; }

template <auto Function, typename File>
int chmod(const File& file, std::uint32_t mode) {
  return call(Function, subject(file), static_cast<int>(mode));
}

// An id of -1 leaves that one as it is.
template <auto Function, typename File>
int chown(const File& file, std::int64_t user, std::int64_t group) {
  return call(Function, subject(file), static_cast<uv_uid_t>(user), static_cast<uv_gid_t>(group));
}

template <auto Function, typename File>
int utime(const File& file, double accessed, double modified) {
  return noted(call(Function, subject(file), accessed, modified), subject(file), Change::kTimesSet);
}

const engine::BindingModule kAttributes{
    "fs/attributes",
    {
        operation<stat<uv_fs_stat>, "fs.stat">(),
        operation<stat<uv_fs_lstat>, "fs.lstat">(),
        operation<fstat, "fs.fstat">(),
        operation<statfs, "fs.statfs">(),
        operation<access, "fs.access">(),
        operation<chmod<uv_fs_chmod, ChangedPath>, "fs.chmod">(),
        operation<chmod<uv_fs_fchmod, ChangedDescriptor>, "fs.fchmod">(),
        operation<chown<uv_fs_chown, ChangedPath>, "fs.chown">(),
        operation<chown<uv_fs_lchown, ChangedPath>, "fs.lchown">(),
        operation<chown<uv_fs_fchown, ChangedDescriptor>, "fs.fchown">(),
        operation<utime<uv_fs_utime, ChangedPath>, "fs.utime">(),
        operation<utime<uv_fs_lutime, ChangedPath>, "fs.lutime">(),
        operation<utime<uv_fs_futime, ChangedDescriptor>, "fs.futime">(),
    }};

}  // namespace
}  // namespace bucle::node::fs
