#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>

#include "node/zlib/codec.h"

namespace bucle::node::zlib {
namespace {

bool succeeded(std::size_t result) { return ZSTD_isError(result) == 0; }

// Calls one of zstd's two stream functions. Zero means that a frame or a flush is complete.
template <typename Function>
std::expected<std::size_t, Fault> advance(Input& input, Output& output, Function function) {
  ZSTD_inBuffer from{input.data(), input.size(), 0};
  ZSTD_outBuffer to{output.data(), output.size(), 0};
  const std::size_t result = function(&to, &from);
  input = input.subspan(from.pos);
  output = output.subspan(to.pos);
  if (succeeded(result)) return result;
  const ZSTD_ErrorCode code = ZSTD_getErrorCode(result);
  return std::unexpected{Fault{code, ZSTD_getErrorString(code)}};
}

class Compressor final : public Codec {
 public:
  ~Compressor() override { ZSTD_freeCCtx(context_); }

  bool configure(const Settings& settings) {
    const auto set = [&](Parameter each) {
      const auto key = static_cast<ZSTD_cParameter>(each.key);
      return succeeded(ZSTD_CCtx_setParameter(context_, key, each.value));
    };
    pledged_size_ = settings.pledged_size;
    return context_ != nullptr && std::ranges::all_of(settings.parameters, set) &&
           succeeded(ZSTD_CCtx_setPledgedSrcSize(
               context_, pledged_size_.value_or(ZSTD_CONTENTSIZE_UNKNOWN))) &&
           succeeded(ZSTD_CCtx_loadDictionary(context_, settings.dictionary.data(),
                                              settings.dictionary.size()));
  }

  Status step(Input& input, Output& output, int flush) override {
    // Ending a frame twice would add an empty one.
    if (frame_ended_ && input.empty()) return {};
    // zstd takes a frame's size from its first call if that also ends it, and drops the pledge.
    if (flush == ZSTD_e_end && pledged_size_.value_or(input.size()) != input.size()) {
      const ZSTD_ErrorCode code = ZSTD_error_srcSize_wrong;
      return std::unexpected{Fault{code, ZSTD_getErrorString(code)}};
    }
    pledged_size_.reset();
    for (;;) {
      const auto left = advance(input, output, [&](auto... buffers) {
        return ZSTD_compressStream2(context_, buffers..., static_cast<ZSTD_EndDirective>(flush));
      });
      if (!left) return std::unexpected{left.error()};
      frame_ended_ = flush == ZSTD_e_end && *left == 0;
      const bool is_done = flush == ZSTD_e_continue ? input.empty() : *left == 0;
      if (is_done || output.empty()) return {};
    }
  }

 private:
  ZSTD_CCtx* context_ = ZSTD_createCCtx();
  std::optional<std::uint64_t> pledged_size_;  // Until the first step.
  bool frame_ended_ = false;
};

class Decompressor final : public Codec {
 public:
  ~Decompressor() override { ZSTD_freeDCtx(context_); }

  bool configure(const Settings& settings) {
    const auto set = [&](Parameter each) {
      const auto key = static_cast<ZSTD_dParameter>(each.key);
      return succeeded(ZSTD_DCtx_setParameter(context_, key, each.value));
    };
    single_frame_ = settings.single_frame;
    return context_ != nullptr && std::ranges::all_of(settings.parameters, set) &&
           succeeded(ZSTD_DCtx_loadDictionary(context_, settings.dictionary.data(),
                                              settings.dictionary.size()));
  }

  Status step(Input& input, Output& output, int flush) override {
    do {
      if (frame_ended_ && (single_frame_ || !begins_frame(input))) return {};
      const auto left = advance(input, output, [&](auto... buffers) {
        return ZSTD_decompressStream(context_, buffers...);
      });
      if (!left) return std::unexpected{left.error()};
      frame_ended_ = *left == 0;
    } while (!input.empty() && !output.empty());
    if (!frame_ended_ && flush == ZSTD_e_end && !output.empty())
      return std::unexpected{truncated()};
    return {};
  }

 private:
  // Judged by the first byte of the magic number, since the rest may come in another chunk.
  static bool begins_frame(Input input) {
    constexpr unsigned kLowByte = 0xff;
    if (input.empty()) return false;
    return input[0] == (ZSTD_MAGICNUMBER & kLowByte) ||
           (input[0] & ZSTD_MAGIC_SKIPPABLE_MASK) == (ZSTD_MAGIC_SKIPPABLE_START & kLowByte);
  }

  ZSTD_DCtx* context_ = ZSTD_createDCtx();
  bool single_frame_ = false;
  bool frame_ended_ = false;
};

}  // namespace

std::unique_ptr<Codec> make_zstd_codec(const Settings& settings) {
  return settings.mode == Mode::kZstdCompress ? configured<Compressor>(settings)
                                              : configured<Decompressor>(settings);
}

}  // namespace bucle::node::zlib
