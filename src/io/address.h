#pragma once

#include <cstdint>
#include <string>

namespace bucle::io {

// One end of a connection.
struct Address {
  enum Family : std::uint8_t { kUnix = 0, kIPv4 = 4, kIPv6 = 6 };

  Family family = kUnix;
  std::string host;  // A numeric address, never a name; or a Unix socket's path.
  std::uint16_t port = 0;

  bool operator==(const Address&) const = default;
  // As tools show it: "127.0.0.1:80", "[::1]:80" or the path.
  std::string to_string() const {
    if (family == kUnix) return host;
    return (family == kIPv6 ? '[' + host + ']' : host) + ':' + std::to_string(port);
  }
};

}  // namespace bucle::io
