#pragma once

#include "node/tls_context.h"
#include "protocol/tls_stream.h"

namespace bucle::node {

struct TlsSessionResource final : engine::Resource {
  std::shared_ptr<protocol::TlsSession> session;
  // The layer that runs the session, for as long as it exists.
  std::weak_ptr<protocol::TlsStream*> layer;
};

}  // namespace bucle::node
