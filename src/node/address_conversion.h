#pragma once

#include "engine/convert.h"
#include "io/stream.h"

namespace bucle::engine {

// `[family, host, port]`, where the family is 4, 6, or 0 for a path.
template <>
struct Convert<io::Address> {
  static std::optional<io::Address> from(Realm& realm, Value value) {
    const auto fields = Convert<std::vector<Value>>::from(realm, value);
    if (!fields || fields->size() != 3) return {};
    const auto family = Convert<std::uint8_t>::from(realm, (*fields)[0]);
    auto host = Convert<std::string>::from(realm, (*fields)[1]);
    const auto port = Convert<std::uint16_t>::from(realm, (*fields)[2]);
    if (!family || !host || !port) return {};
    return io::Address{io::Address::Family{*family}, *std::move(host), *port};
  }
  static Value to(Realm& realm, const io::Address& address) {
    return make_array(realm, std::to_underlying(address.family), address.host, address.port);
  }
};

// The value, or the negative errno as a number.
template <typename T>
Value value_or_errno(Realm& realm, io::OrErrno<T> outcome) {
  return outcome ? to_js(realm, *std::move(outcome)) : to_js(realm, outcome.error());
}

}  // namespace bucle::engine
