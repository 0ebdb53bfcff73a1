#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace bucle::engine {

// One host's share of lib/ as named parts: "snapshot", and "source:ID" and "cache:ID" for each
// module. It is made by the same build as the binary, and lasts as long as the process.
class Image {
 public:
  using Parts = std::map<std::string, std::string>;

  // Maps share/bucle/HOST.image, beside the binary's folder. Ends the process if it is missing.
  static const Image& of_host(std::string_view host);
  static std::string encode(const Parts& parts);
  // `bytes` came from `encode` and outlives the image.
  explicit Image(std::string_view bytes) : bytes_{bytes} {}

  // Empty if there is no such part.
  std::string_view find(std::string_view name) const;
  // The rest of each name that begins with `prefix`, in order.
  std::vector<std::string_view> list(std::string_view prefix) const;

 private:
  std::string_view bytes_;
};

// The running binary.
const std::string& executable_path();

}  // namespace bucle::engine
