#include "engine/image.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>
#include <uv.h>

#include <algorithm>
#include <climits>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <mutex>
#include <span>

#include "engine/shared_file.h"

namespace bucle::engine {
namespace {

// The layout: a count, that many entries sorted by name, the names, then the aligned contents.
struct Entry {
  std::uint32_t name, name_size, data, data_size;
};
constexpr std::size_t kAlignment = 16;

std::span<const Entry> entries_of(std::string_view bytes) {
  return {reinterpret_cast<const Entry*>(bytes.data() + kAlignment),
          *reinterpret_cast<const std::uint32_t*>(bytes.data())};
}

std::string_view map_file(const std::string& path) {
  const int fd = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const auto size = static_cast<std::size_t>(fd < 0 ? 0 : lseek(fd, 0, SEEK_END));
  void* start = fd < 0 ? MAP_FAILED : mmap(nullptr, size, PROT_READ, MAP_PRIVATE, fd, 0);
  if (start == MAP_FAILED) {
    std::fprintf(stderr, "bucle: cannot read %s: %s\n", path.c_str(), std::strerror(errno));
    _exit(1);
  }
  close(fd);
  return {static_cast<const char*>(start), size};
}

}  // namespace

const std::string& executable_path() {
  static const std::string path = [] {
    char buffer[PATH_MAX];
    std::size_t size = sizeof buffer;
    return uv_exepath(buffer, &size) == 0 ? std::string{buffer, size} : std::string{};
  }();
  return path;
}

const Image& Image::of_host(std::string_view host) {
  static std::mutex mutex;
  static std::map<std::string, Image> opened;
  const std::scoped_lock lock{mutex};
  const std::string path = shared_file(host) + ".image";
  const auto found = opened.find(path);
  return (found != opened.end() ? found : opened.emplace(path, map_file(path)).first)->second;
}

std::string Image::encode(const Parts& parts) {
  std::vector<Entry> entries;
  std::string bytes(kAlignment + parts.size() * sizeof(Entry), '\0');
  const auto end = [&] { return static_cast<std::uint32_t>(bytes.size()); };
  for (const auto& [name, data] : parts) {
    entries.push_back({end(), static_cast<std::uint32_t>(name.size()), 0,
                       static_cast<std::uint32_t>(data.size())});
    bytes += name;
  }
  for (Entry* entry = entries.data(); const auto& [name, data] : parts) {
    bytes.resize((bytes.size() + kAlignment - 1) / kAlignment * kAlignment);
    (entry++)->data = end();
    bytes += data;
  }
  const auto count = static_cast<std::uint32_t>(entries.size());
  std::memcpy(bytes.data(), &count, sizeof count);
  std::memcpy(bytes.data() + kAlignment, entries.data(), count * sizeof(Entry));
  return bytes;
}

std::string_view Image::find(std::string_view name) const {
  const auto entries = entries_of(bytes_);
  const auto name_of = [&](const Entry& entry) {
    return bytes_.substr(entry.name, entry.name_size);
  };
  const auto found = std::ranges::lower_bound(entries, name, {}, name_of);
  if (found == entries.end() || name_of(*found) != name) return {};
  return bytes_.substr(found->data, found->data_size);
}

std::vector<std::string_view> Image::list(std::string_view prefix) const {
  std::vector<std::string_view> names;
  for (const Entry& entry : entries_of(bytes_)) {
    const std::string_view name = bytes_.substr(entry.name, entry.name_size);
    if (name.starts_with(prefix)) names.push_back(name.substr(prefix.size()));
  }
  return names;
}

}  // namespace bucle::engine
