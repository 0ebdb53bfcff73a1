#include <brotli/decode.h>
#include <brotli/encode.h>

#include <algorithm>

#include "node/zlib/codec.h"

namespace bucle::node::zlib {
namespace {

// Calls one of Brotli's two stream functions, which move pointers and sizes along.
template <typename Function>
auto advance(Input& input, Output& output, Function function) {
  std::size_t input_size = input.size();
  const std::uint8_t* next_in = input.data();
  std::size_t output_size = output.size();
  std::uint8_t* next_out = output.data();
  const auto result = function(&input_size, &next_in, &output_size, &next_out, nullptr);
  input = input.last(input_size);
  output = output.last(output_size);
  return result;
}

class Encoder final : public Codec {
 public:
  ~Encoder() override {
    BrotliEncoderDestroyInstance(state_);
    BrotliEncoderDestroyPreparedDictionary(dictionary_);
  }

  bool configure(const Settings& settings) {
    const auto set = [&](Parameter each) {
      return BrotliEncoderSetParameter(state_, static_cast<BrotliEncoderParameter>(each.key),
                                       static_cast<std::uint32_t>(each.value));
    };
    if (state_ == nullptr || !std::ranges::all_of(settings.parameters, set)) return false;
    if (settings.dictionary.empty()) return true;
    dictionary_ = BrotliEncoderPrepareDictionary(
        BROTLI_SHARED_DICTIONARY_RAW, settings.dictionary.size(), settings.dictionary.data(),
        BROTLI_MAX_QUALITY, nullptr, nullptr, nullptr);
    return dictionary_ != nullptr && BrotliEncoderAttachPreparedDictionary(state_, dictionary_);
  }

  Status step(Input& input, Output& output, int flush) override {
    const auto operation = static_cast<BrotliEncoderOperation>(flush);
    const auto compress = [&](auto... places) {
      return BrotliEncoderCompressStream(state_, operation, places...);
    };
    if (advance(input, output, compress)) return {};
    return std::unexpected{Fault{-1, "Compression failed", "ERR_BROTLI_COMPRESSION_FAILED"}};
  }

 private:
  BrotliEncoderState* state_ = BrotliEncoderCreateInstance(nullptr, nullptr, nullptr);
  BrotliEncoderPreparedDictionary* dictionary_ = nullptr;
};

class Decoder final : public Codec {
 public:
  ~Decoder() override { BrotliDecoderDestroyInstance(state_); }

  bool configure(const Settings& settings) {
    const auto set = [&](Parameter each) {
      return BrotliDecoderSetParameter(state_, static_cast<BrotliDecoderParameter>(each.key),
                                       static_cast<std::uint32_t>(each.value));
    };
    if (state_ == nullptr || !std::ranges::all_of(settings.parameters, set)) return false;
    return settings.dictionary.empty() ||
           BrotliDecoderAttachDictionary(state_, BROTLI_SHARED_DICTIONARY_RAW,
                                         settings.dictionary.size(), settings.dictionary.data());
  }

  Status step(Input& input, Output& output, int flush) override {
    const BrotliDecoderResult result = advance(input, output, [&](auto... places) {
      return BrotliDecoderDecompressStream(state_, places...);
    });
    if (result == BROTLI_DECODER_RESULT_ERROR) {
      const BrotliDecoderErrorCode code = BrotliDecoderGetErrorCode(state_);
      return std::unexpected{Fault{code, "Decompression failed",
                                   std::string{"ERR_"} + BrotliDecoderErrorString(code)}};
    }
    const bool is_starved = result == BROTLI_DECODER_RESULT_NEEDS_MORE_INPUT && !output.empty();
    if (is_starved && flush == BROTLI_OPERATION_FINISH) return std::unexpected{truncated()};
    return {};
  }

 private:
  BrotliDecoderState* state_ = BrotliDecoderCreateInstance(nullptr, nullptr, nullptr);
};

}  // namespace

std::unique_ptr<Codec> make_brotli_codec(const Settings& settings) {
  return settings.mode == Mode::kBrotliEncode ? configured<Encoder>(settings)
                                              : configured<Decoder>(settings);
}

}  // namespace bucle::node::zlib
