#pragma once

#include <cstdint>
#include <expected>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

// Compressors and decompressors behind one interface. They touch neither the loop nor the engine.
namespace bucle::node::zlib {

// Numbered as in `zlib.constants`.
enum class Mode : std::uint8_t {
  kDeflate = 1,
  kInflate,
  kGzip,
  kGunzip,
  kDeflateRaw,
  kInflateRaw,
  kUnzip,
  kBrotliDecode,
  kBrotliEncode,
  kZstdCompress,
  kZstdDecompress,
};

struct Parameter {
  int key;
  int value;
};

struct Settings {
  Mode mode;
  std::vector<Parameter> parameters;
  std::vector<std::uint8_t> dictionary;
  std::optional<std::uint64_t> pledged_size;
  // Whether to stop after one gzip member or zstd frame, though another may follow.
  bool single_frame = false;
};

struct Fault {
  int number;
  std::string message;
  std::string code;  // Empty where lib/ has a name for the number.
};

// zlib's Z_BUF_ERROR, which Node reports for every format.
inline Fault truncated() { return {-5, "unexpected end of file", "Z_BUF_ERROR"}; }

using Input = std::span<const std::uint8_t>;
using Output = std::span<std::uint8_t>;
using Status = std::expected<void, Fault>;

class Codec {
 public:
  Codec() = default;
  virtual ~Codec() = default;
  Codec(const Codec&) = delete;
  Codec& operator=(const Codec&) = delete;

  // Works until `output` is full or nothing more can be done, and shortens both spans by what it
  // used. Input that is left beside spare output lies past the end of the compressed data.
  virtual Status step(Input& input, Output& output, int flush) = 0;
  // Takes effect from the next step. Only deflate can be retuned.
  virtual void retune(int /*level*/, int /*strategy*/) {}
};

template <typename Kind>
std::unique_ptr<Codec> configured(const Settings& settings) {
  auto codec = std::make_unique<Kind>();
  if (!codec->configure(settings)) return nullptr;
  return codec;
}

// `settings` outlives the codec. Null if the library refuses them.
std::unique_ptr<Codec> make_deflate_codec(const Settings& settings);
std::unique_ptr<Codec> make_brotli_codec(const Settings& settings);
std::unique_ptr<Codec> make_zstd_codec(const Settings& settings);

}  // namespace bucle::node::zlib
