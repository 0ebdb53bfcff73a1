// Making, moving, resolving and removing names.
#include <atomic>
#include <random>

#include "node/fs/file_times.h"
#include "node/fs/operation.h"

namespace bucle::node::fs {
namespace {

template <auto Function>
int remove(const ChangedPath& path) {
  return call(Function, path.c_str());
}

int rename(const ChangedPath& from, const ChangedPath& to) {
  return call(uv_fs_rename, from.c_str(), to.c_str());
}

// A hard link counts as changing its source, since later writes reach the file through it.
int link(const ChangedPath& from, const ChangedPath& to) {
  return call(uv_fs_link, from.c_str(), to.c_str());
}

template <auto Function>
int derive(const Path& from, const ChangedPath& to, int flags) {
  return noted(call(Function, from.c_str(), to.c_str(), flags), to.c_str(), Change::kMade);
}

int mkdir(const ChangedPath& path, std::uint32_t mode) {
  return noted(call(uv_fs_mkdir, path.c_str(), static_cast<int>(mode)), path.c_str(),
               Change::kMade);
}

// Returns the outermost folder that it made, if any.
Outcome<std::optional<Name>> mkdirp(const ChangedPath& path, std::uint32_t mode) {
  std::optional<Name> first;
  std::vector<ChangedPath> missing{path};
  bool climbing = true;
  while (!missing.empty()) {
    const std::string& folder = missing.back().text;
    const int status = mkdir(missing.back(), mode);
    const std::size_t slash = folder.rfind('/', folder.find_last_not_of('/'));
    if (status == UV_ENOENT && climbing && slash != std::string::npos && slash > 0) {
      missing.push_back({{folder.substr(0, slash)}});
      continue;
    }
    climbing = false;
    if (status == 0 && !first) first = Name{folder, false};
    if (status != 0) {
      SystemCall existing{uv_fs_stat, folder.c_str()};
      if (existing.failed())
        return std::unexpected{status == UV_EEXIST ? existing.result() : status};
      if (!S_ISDIR(existing->statbuf.st_mode)) return std::unexpected{status};
    }
    missing.pop_back();
  }
  return first;
}

// The C library draws names from the kernel, and a replay must see the names that its search saw.
Outcome<Name> mkdtemp_repeatably(ChangedPath path, bool raw) {
  constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyz0123456789";
  constexpr std::size_t kDrawn = 6;
  static std::atomic<std::uint32_t> attempts = 0;
  if (!path.text.ends_with("XXXXXX")) return std::unexpected{UV_EINVAL};
  int status = UV_EEXIST;
  while (status == UV_EEXIST) {
    std::mt19937 random{attempts++};
    for (char& letter : std::span{path.text}.last(kDrawn))
      letter = kLetters[random() % kLetters.size()];
    status = mkdir(path, S_IRWXU);
  }
  if (status != 0) return std::unexpected{status};
  return Name{std::move(path.text), raw};
}

Outcome<Name> mkdtemp(const ChangedPath& pattern, bool raw) {
  if (virtual_present) return mkdtemp_repeatably(pattern, raw);
  SystemCall made{uv_fs_mkdtemp, pattern.c_str()};
  if (made.failed()) return made.error();
  return Name{made->path, raw};
}

template <auto Function>
Outcome<Name> resolve(const Path& path, bool raw) {
  SystemCall resolved{Function, path.c_str()};
  if (resolved.failed()) return resolved.error();
  return Name{static_cast<const char*>(resolved->ptr), raw};
}

const engine::BindingModule kNames{"fs/names",
                                   {
                                       operation<remove<uv_fs_unlink>, "fs.unlink">(),
                                       operation<remove<uv_fs_rmdir>, "fs.rmdir">(),
                                       operation<rename, "fs.rename">(),
                                       operation<link, "fs.link">(),
                                       operation<derive<uv_fs_symlink>, "fs.symlink">(),
                                       operation<derive<uv_fs_copyfile>, "fs.copyfile">(),
                                       operation<mkdir, "fs.mkdir">(),
                                       operation<mkdirp, "fs.mkdirp">(),
                                       operation<mkdtemp, "fs.mkdtemp">(),
                                       operation<resolve<uv_fs_readlink>, "fs.readlink">(),
                                       operation<resolve<uv_fs_realpath>, "fs.realpath">(),
                                   }};

}  // namespace
}  // namespace bucle::node::fs
