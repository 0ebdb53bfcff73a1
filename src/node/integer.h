#pragma once

#include "engine/convert.h"

namespace bucle::node {

// A number or a BigInt.
struct Integer {
  std::int64_t value;
};

}  // namespace bucle::node

template <>
struct bucle::engine::Convert<bucle::node::Integer> {
  static std::optional<node::Integer> from(Realm& realm, Value value) {
    if (value->IsBigInt()) return node::Integer{value.As<v8::BigInt>()->Int64Value()};
    return Convert<std::int64_t>::from(realm, value).transform([](std::int64_t number) {
      return node::Integer{number};
    });
  }
};
