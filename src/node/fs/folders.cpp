// Listing folders, at once or a few entries at a time.
#include "node/fs/operation.h"

namespace bucle::node::fs {

struct Entries {
  std::vector<Name> names;
  std::string types;  // One character for each name, whose code is the `uv_dirent_type_t`.

  void add(const uv_dirent_t& entry, bool raw) {
    names.push_back({entry.name, raw});
    types.push_back(static_cast<char>(entry.type));
  }
};

struct Folder {
  ~Folder() { close(); }
  int close() {
    return stream == nullptr ? UV_EBADF : call(uv_fs_closedir, std::exchange(stream, nullptr));
  }
  uv_dir_t* stream = nullptr;
};

// Jobs share it with its handle, which may be collected first. lib/ runs one job at a time on it.
using SharedFolder = std::shared_ptr<Folder>;

struct FolderHandle final : engine::Resource {
  SharedFolder folder;
};

}  // namespace bucle::node::fs

template <>
struct bucle::engine::Convert<bucle::node::fs::Entries> {
  static Value to(Realm& realm, const node::fs::Entries& entries) {
    return make_array(realm, entries.names, entries.types);
  }
};

template <>
struct bucle::engine::Convert<bucle::node::fs::SharedFolder> {
  static std::optional<node::fs::SharedFolder> from(Realm& realm, Value value) {
    const auto handle = Convert<node::fs::FolderHandle*>::from(realm, value);
    if (!handle) return {};
    return (*handle)->folder;
  }
  static Value to(Realm& realm, node::fs::SharedFolder folder) {
    auto handle = std::make_unique<node::fs::FolderHandle>();
    handle->folder = std::move(folder);
    return to_js(realm, std::move(handle));
  }
};

namespace bucle::node::fs {
namespace {

Outcome<Entries> scandir(const Path& path, bool raw) {
  SystemCall scan{uv_fs_scandir, path.c_str(), 0};
  if (scan.failed()) return scan.error();
  Entries entries;
  for (uv_dirent_t entry; uv_fs_scandir_next(scan.request(), &entry) == 0;) entries.add(entry, raw);
  return entries;
}

Outcome<SharedFolder> opendir(const Path& path) {
  SystemCall opened{uv_fs_opendir, path.c_str()};
  if (opened.failed()) return opened.error();
  auto folder = std::make_shared<Folder>();
  folder->stream = static_cast<uv_dir_t*>(opened->ptr);
  return folder;
}

Outcome<Entries> readdir(const SharedFolder& folder, std::uint32_t most, bool raw) {
  if (folder->stream == nullptr) return std::unexpected{UV_EBADF};
  std::vector<uv_dirent_t> room(std::clamp(most, 1U, 4096U));
  folder->stream->dirents = room.data();
  folder->stream->nentries = room.size();
  const SystemCall read{uv_fs_readdir, folder->stream};
  if (read.failed()) return read.error();
  Entries entries;
  for (int index = 0; index < read.result(); ++index) entries.add(room[index], raw);
  return entries;
}

int closedir(const SharedFolder& folder) { return folder->close(); }

const engine::BindingModule kFolders{"fs/folders",
                                     {
                                         operation<scandir, "fs.scandir">(),
                                         operation<opendir, "fs.opendir">(),
                                         operation<readdir, "fs.readdir">(),
                                         operation<closedir, "fs.closedir">(),
                                     }};

}  // namespace
}  // namespace bucle::node::fs
