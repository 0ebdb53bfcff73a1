// Reading a whole file: open, fstat, read until the end, close.
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <bit>

#include "engine/byte_block.h"
#include "node/bytes/validity.h"
#include "node/fs/operation.h"

namespace bucle::node::fs {
namespace {

constexpr std::size_t kMaxFileSize = INT32_MAX;
// The first allocation when the size is unknown, as with pipes and the files in /proc.
constexpr std::size_t kFirstGuess = 64 * 1024;
// Text files shorter than this are usually read without asking their size.
constexpr std::size_t kSmallFile = 16UZ * 1024;
// Reads are no larger, so that an abort takes effect soon.
constexpr std::size_t kMaxRead = 8 << 20;

// Text is copied into a string, so the memory that small files are read into can be used again.
// That saves allocating it on one thread and freeing it on another, which is slow.
class SpareBlocks {
 public:
  engine::ByteBlock take() {
    engine::ByteBlock block;
    if (blocks_.empty()) return block;
    block = std::move(blocks_.back());
    blocks_.pop_back();
    return block;
  }

  void keep(engine::ByteBlock block) {
    if (blocks_.size() < 64 && block.bytes().size() <= kFirstGuess)
      blocks_.push_back(std::move(block));
  }

 private:
  std::vector<engine::ByteBlock> blocks_;
};

class FileRead final : public Work {
 public:
  FileRead(engine::Realm& realm, std::optional<Path> path, int flags_or_fd, bool as_text,
           std::optional<HeldBytes> abort)
      : path_{std::move(path)},
        abort_{std::move(abort)},
        flags_{flags_or_fd},
        fd_{path_ ? -1 : flags_or_fd},
        next_{path_ ? kOpen : kStat},
        as_text_{as_text},
        // A search must be able to put a write between the fstat and the read.
        may_skip_stat_{as_text && path_ && realm.loop().schedule() == nullptr} {
    if (as_text) block_ = realm.state<SpareBlocks>().take();
  }

  ~FileRead() override {
    if (path_ && fd_ >= 0) ::close(fd_);
  }

  bool step() override {
    const Step current = next_;
    const int status = current == kOpen    ? open()
                       : current == kClose ? close()
                       : aborted()         ? UV_ECANCELED
                       : current == kStat  ? stat()
                                           : read();
    if (status < 0) {
      if (error_ == 0) std::tie(error_, failed_) = std::pair{status, current};
      next_ = fd_ < 0 ? kDone : kClose;
    }
    return next_ == kDone || (next_ == kClose && !path_);
  }

  std::string_view label(bool all_steps) const override {
    return all_steps ? "fs.readFile" : kLabels[next_];
  }

  // The text, an ArrayBuffer, an error to throw, or [errno, system call, size].
  Value result(engine::Realm& realm) override {
    if (error_ != 0) {
      return make_array(realm, error_, kLabels[failed_].substr(3), std::max(size_, filled_));
    }
    if (as_text_) {
      const auto text = (is_ascii_ ? latin1_to_string : utf8_to_string)(
          realm.isolate(), block_.bytes().first(filled_));
      realm.state<SpareBlocks>().keep(std::move(block_));
      return text ? *text : make_error(realm.isolate(), text.error());
    }
    if (filled_ != block_.bytes().size() && !block_.resize(filled_)) {
      return make_array(realm, int{UV_ENOMEM}, "read", filled_);
    }
    return to_js(realm, std::move(block_));
  }

 private:
  enum Step { kOpen, kStat, kRead, kClose, kDone };
  static constexpr std::array<std::string_view, 4> kLabels{"fs.open", "fs.fstat", "fs.read",
                                                           "fs.close"};

  bool aborted() const {
    return abort_ && !abort_->bytes.empty() && std::atomic_ref{abort_->bytes[0]}.load() != 0;
  }

  int open() {
    next_ = kStat;
    fd_ = static_cast<int>(TEMP_FAILURE_RETRY(::open(path_->c_str(), flags_ | O_CLOEXEC, 0666)));
    return fd_ < 0 ? -errno : 0;
  }

  // Only the page cache serves a read that has a position and must not wait, and it stops inside
  // a page only at the end of the file. Any other outcome has consumed nothing.
  bool read_if_small() {
    if (block_.bytes().size() < kSmallFile && !block_.resize(kSmallFile)) return false;
    const iovec room{block_.bytes().data(), kSmallFile};
    const ssize_t count = ::preadv2(fd_, &room, 1, 0, RWF_NOWAIT);
    constexpr ssize_t kSmallestBlock = 512;
    if (count < 0 || count % kSmallestBlock == 0) return false;
    filled_ = count;
    is_ascii_ = is_ascii(block_.bytes().first(filled_));
    return true;
  }

  int stat() {
    next_ = may_skip_stat_ && read_if_small() ? kClose : kRead;
    if (next_ == kClose) return 0;
    // Not libuv's, whose statx also fetches the birth time.
    struct stat status;
    if (::fstat(fd_, &status) != 0) return -errno;
    if (S_ISREG(status.st_mode)) size_ = status.st_size;
    return size_ > kMaxFileSize ? UV_EFBIG : 0;
  }

  int read() {
    if (filled_ > kMaxFileSize) return UV_EFBIG;
    const std::size_t wanted =
        size_ > 0 ? size_ : std::max(kFirstGuess, std::bit_ceil(filled_ + 1));
    if (block_.bytes().size() < wanted && !block_.resize(wanted)) return UV_ENOMEM;
    const engine::Bytes room = block_.bytes().first(wanted).subspan(filled_);
    const ssize_t count = ::read(fd_, room.data(), std::min(room.size(), kMaxRead));
    if (count < 0) return errno == EINTR ? 0 : -errno;
    filled_ += count;
    // Here the bytes are still in this core's cache.
    is_ascii_ = is_ascii_ && as_text_ && is_ascii(room.first(count));
    if (count == 0 || filled_ == size_) next_ = kClose;
    return 0;
  }

  int close() {
    next_ = kDone;
    return ::close(std::exchange(fd_, -1)) == 0 || errno == EINTR ? 0 : -errno;
  }

  std::optional<Path> path_;  // Without one, the descriptor is the program's and stays open.
  std::optional<HeldBytes> abort_;
  int flags_;
  int fd_;
  Step next_;
  Step failed_ = kOpen;
  int error_ = 0;
  bool as_text_;
  bool may_skip_stat_;
  bool is_ascii_ = true;
  std::size_t size_ = 0;
  std::size_t filled_ = 0;
  engine::ByteBlock block_;
};

// lib/ sets the byte of `abort` to stop the read at its next step.
Value read_file(engine::Realm& realm, std::optional<engine::Callback> done,
                std::optional<Path> path, int flags_or_fd, bool as_text,
                std::optional<HeldBytes> abort) {
  if (path) declare_change(realm.port(), *path, {flags_or_fd});
  return Work::perform(
      realm,
      std::make_unique<FileRead>(realm, std::move(path), flags_or_fd, as_text, std::move(abort)),
      std::move(done));
}

const engine::BindingModule kReadFile{"fs/read-file", {engine::bind<read_file>("readFile")}};

}  // namespace
}  // namespace bucle::node::fs
