// Deflate, bare or in zlib's or gzip's wrapping.
#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <limits>

#include "node/zlib/codec.h"

namespace bucle::node::zlib {
namespace {

// The order of `Settings::parameters`.
enum Key : std::uint8_t { kLevel, kWindowBits, kMemLevel, kStrategy, kKeyCount };

constexpr std::uint8_t kGzipFirstByte = 0x1f;
// The sizes of stored blocks depend on the room for output, and this is the room that Node gives.
constexpr std::size_t kOutputStep = std::size_t{16} * 1024;
constexpr int kGzipWrapping = 16;
constexpr int kEitherWrapping = 32;

uInt clamped(std::size_t size) {
  return static_cast<uInt>(std::min<std::size_t>(size, std::numeric_limits<uInt>::max()));
}

class DeflateCodec final : public Codec {
 public:
  explicit DeflateCodec(const Settings& settings)
      : settings_{settings},
        compresses_{settings.mode == Mode::kDeflate || settings.mode == Mode::kGzip ||
                    settings.mode == Mode::kDeflateRaw} {}

  ~DeflateCodec() override {
    if (started_) (compresses_ ? deflateEnd : inflateEnd)(&stream_);
  }

  Status step(Input& input, Output& output, int flush) override {
    // Started here, so that a stream's 256 KiB are set up on the pool, and only if it is used.
    if (!started_) {
      if (const int result = start(); result != Z_OK) return fault(result, "Init error");
    }
    if (!is_gzip_ && !input.empty()) is_gzip_ = !compresses_ && wraps_gzip(input[0]);
    int result = Z_OK;
    do {
      result = advance(input, output, flush);
    } while (!output.empty() && (result == Z_OK ? !input.empty() || stream_.avail_out == 0
                                                : begins_member(result, input)));

    if (result == Z_NEED_DICT) {
      return fault(result, settings_.dictionary.empty() ? "Missing dictionary" : "Bad dictionary");
    }
    if (result == Z_STREAM_END) return {};
    if (result != Z_OK && result != Z_BUF_ERROR) return fault(result, "zlib error");
    if (flush == Z_FINISH && !output.empty()) return std::unexpected{truncated()};
    return {};
  }

  void retune(int level, int strategy) override { tuning_ = {level, strategy}; }

 private:
  struct Tuning {
    int level;
    int strategy;
  };

  int parameter(Key key) const { return settings_.parameters[key].value; }
  bool is_raw() const {
    return settings_.mode == Mode::kDeflateRaw || settings_.mode == Mode::kInflateRaw;
  }
  bool wraps_gzip(std::uint8_t first) const { return !is_raw() && first == kGzipFirstByte; }

  int window_bits() const {
    const int bits = parameter(kWindowBits);
    if (is_raw()) return -bits;
    if (settings_.mode == Mode::kUnzip) return bits + kEitherWrapping;
    const bool is_gzip = settings_.mode == Mode::kGzip || settings_.mode == Mode::kGunzip;
    return is_gzip ? bits + kGzipWrapping : bits;
  }

  int start() {
    const int result = compresses_
                           ? deflateInit2(&stream_, parameter(kLevel), Z_DEFLATED, window_bits(),
                                          parameter(kMemLevel), parameter(kStrategy))
                           : inflateInit2(&stream_, window_bits());
    started_ = result == Z_OK;
    // Wrapped input asks for its dictionary later, and gzip has none.
    const bool takes_dictionary = is_raw() || settings_.mode == Mode::kDeflate;
    return started_ && takes_dictionary && !settings_.dictionary.empty() ? set_dictionary()
                                                                         : result;
  }

  int set_dictionary() {
    return (compresses_ ? deflateSetDictionary : inflateSetDictionary)(
        &stream_, settings_.dictionary.data(), clamped(settings_.dictionary.size()));
  }

  // Zeros after a gzip member are padding; anything else is the next member.
  bool begins_member(int result, Input input) {
    return result == Z_STREAM_END && is_gzip_.value_or(false) && !settings_.single_frame &&
           !input.empty() && input[0] != 0 && inflateReset(&stream_) == Z_OK;
  }

  int advance(Input& input, Output& output, int flush) {
    stream_.next_out = output.data();
    stream_.avail_out = clamped(compresses_ ? std::min(output.size(), kOutputStep) : output.size());
    if (compresses_ && tuning_) {
      stream_.avail_in = 0;
      if (deflateParams(&stream_, tuning_->level, tuning_->strategy) != Z_BUF_ERROR) tuning_ = {};
    }
    stream_.next_in = input.data();
    stream_.avail_in = clamped(input.size());
    const int wanted = stream_.avail_in == input.size() ? flush : Z_NO_FLUSH;
    int result = (compresses_ ? deflate : inflate)(&stream_, wanted);
    if (result == Z_NEED_DICT && !settings_.dictionary.empty() && set_dictionary() == Z_OK) {
      result = inflate(&stream_, wanted);
    }
    input = input.subspan(stream_.next_in - input.data());
    output = output.subspan(stream_.next_out - output.data());
    return result;
  }

  Status fault(int result, const char* otherwise) const {
    return std::unexpected{Fault{result, stream_.msg != nullptr ? stream_.msg : otherwise}};
  }

  const Settings& settings_;
  bool compresses_;
  bool started_ = false;
  std::optional<bool> is_gzip_;  // Known from the first byte.
  std::optional<Tuning> tuning_;
  z_stream stream_{};
};

}  // namespace

std::unique_ptr<Codec> make_deflate_codec(const Settings& settings) {
  if (settings.parameters.size() != kKeyCount) return nullptr;
  return std::make_unique<DeflateCodec>(settings);
}

}  // namespace bucle::node::zlib
