// `fs.constants`, some of which differ between processors.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

#include "engine/binding.h"

namespace bucle::node::fs {
namespace {

#define NAMED(constant) {#constant, constant}
constexpr std::pair<const char*, int> kValues[] = {
    NAMED(O_RDONLY),
    NAMED(O_WRONLY),
    NAMED(O_RDWR),
    NAMED(O_CREAT),
    NAMED(O_EXCL),
    NAMED(O_NOCTTY),
    NAMED(O_TRUNC),
    NAMED(O_APPEND),
    NAMED(O_DIRECTORY),
    NAMED(O_NOATIME),
    NAMED(O_NOFOLLOW),
    NAMED(O_SYNC),
    NAMED(O_DSYNC),
    NAMED(O_DIRECT),
    NAMED(O_NONBLOCK),
    NAMED(S_IFMT),
    NAMED(S_IFREG),
    NAMED(S_IFDIR),
    NAMED(S_IFCHR),
    NAMED(S_IFBLK),
    NAMED(S_IFIFO),
    NAMED(S_IFLNK),
    NAMED(S_IFSOCK),
    NAMED(S_IRWXU),
    NAMED(S_IRUSR),
    NAMED(S_IWUSR),
    NAMED(S_IXUSR),
    NAMED(S_IRWXG),
    NAMED(S_IRGRP),
    NAMED(S_IWGRP),
    NAMED(S_IXGRP),
    NAMED(S_IRWXO),
    NAMED(S_IROTH),
    NAMED(S_IWOTH),
    NAMED(S_IXOTH),
    NAMED(F_OK),
    NAMED(R_OK),
    NAMED(W_OK),
    NAMED(X_OK),
    NAMED(UV_DIRENT_UNKNOWN),
    NAMED(UV_DIRENT_FILE),
    NAMED(UV_DIRENT_DIR),
    NAMED(UV_DIRENT_LINK),
    NAMED(UV_DIRENT_FIFO),
    NAMED(UV_DIRENT_SOCKET),
    NAMED(UV_DIRENT_CHAR),
    NAMED(UV_DIRENT_BLOCK),
    NAMED(UV_FS_SYMLINK_DIR),
    NAMED(UV_FS_SYMLINK_JUNCTION),
    NAMED(UV_FS_O_FILEMAP),
    NAMED(UV_FS_O_TEMPORARY),
    NAMED(UV_FS_O_SHORT_LIVED),
    NAMED(UV_FS_O_SEQUENTIAL),
    NAMED(UV_FS_O_RANDOM),
    NAMED(UV_FS_COPYFILE_EXCL),
    NAMED(UV_FS_COPYFILE_FICLONE),
    NAMED(UV_FS_COPYFILE_FICLONE_FORCE),
    {"COPYFILE_EXCL", UV_FS_COPYFILE_EXCL},
    {"COPYFILE_FICLONE", UV_FS_COPYFILE_FICLONE},
    {"COPYFILE_FICLONE_FORCE", UV_FS_COPYFILE_FICLONE_FORCE},
};
#undef NAMED

engine::Record constants(engine::Realm& realm) {
  engine::Record record{realm};
  for (const auto& [name, value] : kValues) record.set(name, value);
  return record;
}

const engine::BindingModule kConstants{"fs/constants", {engine::bind<constants>("constants")}};

}  // namespace
}  // namespace bucle::node::fs
