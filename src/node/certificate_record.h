#pragma once

#include "engine/convert.h"
#include "protocol/certificate.h"

// A certificate's facts as lib/ takes them, for TLS sockets and for `crypto.X509Certificate`.
namespace bucle::node {

engine::Record describe_names(engine::Realm& realm, const protocol::CertificateFacts& facts);
engine::Record describe_certificate(engine::Realm& realm, X509* certificate);

}  // namespace bucle::node
