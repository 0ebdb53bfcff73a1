#pragma once

#include "engine/binding.h"
#include "protocol/tls_context.h"

namespace bucle::node {

struct TlsContextResource final : engine::Resource, protocol::TlsContext {};

}  // namespace bucle::node

namespace bucle::engine {

template <>
struct Convert<protocol::TlsError> {
  static Value to(Realm& realm, const protocol::TlsError& error) {
    return Record{realm}
        .set("message", error.message)
        .set("library", error.library)
        .set("reason", error.reason)
        .object();
  }
};

}  // namespace bucle::engine
