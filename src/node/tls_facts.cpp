// What lib/ can ask of a TLS session: what was negotiated, and with whom.
#include <openssl/err.h>
#include <openssl/ssl.h>

#include "node/byte_strings.h"
#include "node/certificate_record.h"
#include "node/tls_session.h"

namespace bucle::node {
namespace {

using engine::bind;
using engine::Realm;
using engine::Record;
using protocol::text_of;
using protocol::text_or_empty;
using Session = TlsSessionResource;
using MaybeBytes = std::optional<Local<v8::Uint8Array>>;

std::optional<Record> peer_names(Realm& realm, Session& tls) {
  X509* peer = SSL_get0_peer_certificate(tls.session->get());
  if (peer == nullptr) return {};
  return describe_names(realm, protocol::names_in(peer));
}

// The peer's certificate, and if asked its issuers as far as they are known.
std::vector<Record> peer_chain(Realm& realm, Session& tls, bool with_issuers) {
  X509* peer = SSL_get0_peer_certificate(tls.session->get());
  if (peer == nullptr) return {};
  std::vector<Record> chain{describe_certificate(realm, peer)};
  const STACK_OF(X509)* built = SSL_get0_verified_chain(tls.session->get());
  for (int index = 1; with_issuers && index < sk_X509_num(built); ++index) {
    chain.push_back(describe_certificate(realm, sk_X509_value(built, index)));
  }
  return chain;
}

// This end's certificate, and its issuer if that is in its chain or is trusted.
std::vector<Record> own_chain(Realm& realm, Session& tls) {
  SSL* ssl = tls.session->get();
  X509* own = SSL_get_certificate(ssl);
  if (own == nullptr) return {};
  STACK_OF(X509)* sent = nullptr;
  // NOLINTNEXTLINE(bugprone-multi-level-implicit-pointer-conversion): OpenSSL's macro does it.
  SSL_get0_chain_certs(ssl, &sent);
  const protocol::Owned<X509_STORE_CTX, X509_STORE_CTX_free> search{X509_STORE_CTX_new()};
  X509_STORE_CTX_init(search.get(), SSL_CTX_get_cert_store(SSL_get_SSL_CTX(ssl)), own, sent);
  X509_verify_cert(search.get());
  X509* issuer = sk_X509_value(X509_STORE_CTX_get0_chain(search.get()), 1);
  if (issuer == nullptr) return {describe_certificate(realm, own)};
  return {describe_certificate(realm, own), describe_certificate(realm, issuer)};
}

std::string_view verify_code(long result) {
  switch (result) {
#define NAMED(name)       \
  case X509_V_ERR_##name: \
    return #name;
    // clang-format off
    NAMED(UNABLE_TO_GET_ISSUER_CERT) NAMED(UNABLE_TO_GET_ISSUER_CERT_LOCALLY)
    NAMED(UNABLE_TO_VERIFY_LEAF_SIGNATURE) NAMED(UNABLE_TO_DECRYPT_CERT_SIGNATURE)
    NAMED(UNABLE_TO_DECODE_ISSUER_PUBLIC_KEY) NAMED(DEPTH_ZERO_SELF_SIGNED_CERT)
    NAMED(SELF_SIGNED_CERT_IN_CHAIN) NAMED(CERT_SIGNATURE_FAILURE) NAMED(CERT_NOT_YET_VALID)
    NAMED(CERT_HAS_EXPIRED) NAMED(CERT_CHAIN_TOO_LONG) NAMED(CERT_REVOKED) NAMED(CERT_UNTRUSTED)
    NAMED(CERT_REJECTED) NAMED(ERROR_IN_CERT_NOT_BEFORE_FIELD) NAMED(ERROR_IN_CERT_NOT_AFTER_FIELD)
    NAMED(UNABLE_TO_GET_CRL) NAMED(UNABLE_TO_DECRYPT_CRL_SIGNATURE) NAMED(CRL_SIGNATURE_FAILURE)
    NAMED(CRL_NOT_YET_VALID) NAMED(CRL_HAS_EXPIRED) NAMED(ERROR_IN_CRL_LAST_UPDATE_FIELD)
    NAMED(ERROR_IN_CRL_NEXT_UPDATE_FIELD) NAMED(INVALID_CA) NAMED(INVALID_PURPOSE)
    NAMED(PATH_LENGTH_EXCEEDED) NAMED(HOSTNAME_MISMATCH) NAMED(OUT_OF_MEM)
    // clang-format on
#undef NAMED
                                                        default : return "UNSPECIFIED";
  }
}

// A code and a message, or nothing if the peer's chain is good. Having none is not good.
std::optional<std::vector<std::string_view>> chain_problem(Session& tls) {
  const SSL* ssl = tls.session->get();
  const long result = SSL_get0_peer_certificate(ssl) == nullptr
                          ? X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT
                          : SSL_get_verify_result(ssl);
  if (result == X509_V_OK) return {};
  return std::vector<std::string_view>{verify_code(result), X509_verify_cert_error_string(result)};
}

Record negotiated(Realm& realm, Session& tls) {
  const SSL* ssl = tls.session->get();
  const unsigned char* protocol = nullptr;
  unsigned protocol_size = 0;
  SSL_get0_alpn_selected(ssl, &protocol, &protocol_size);
  return Record{realm}
      .set("version", SSL_get_version(ssl))
      .set("protocol", text_of(protocol, protocol_size))
      .set("serverName", text_or_empty(SSL_get_servername(ssl, TLSEXT_NAMETYPE_host_name)))
      .set("isResumed", SSL_session_reused(ssl) == 1);
}

std::optional<Record> cipher(Realm& realm, Session& tls) {
  const SSL_CIPHER* current = SSL_get_current_cipher(tls.session->get());
  if (current == nullptr) return {};
  return Record{realm}
      .set("name", SSL_CIPHER_get_name(current))
      .set("standardName", text_or_empty(SSL_CIPHER_standard_name(current)))
      .set("version", SSL_CIPHER_get_version(current));
}

Record ephemeral_key(Realm& realm, Session& tls) {
  EVP_PKEY* found = nullptr;
  Record key{realm};
  // NOLINTNEXTLINE(bugprone-multi-level-implicit-pointer-conversion): OpenSSL's macro does it.
  if (SSL_get_peer_tmp_key(tls.session->get(), &found) != 1) return key;
  const protocol::Owned<EVP_PKEY, EVP_PKEY_free> owned{found};
  const std::string type = text_or_empty(EVP_PKEY_get0_type_name(found));
  char curve[80] = "";
  if (type == "DH") {
    key.set("type", "DH");
  } else if (type == "EC" && EVP_PKEY_get_group_name(found, curve, sizeof curve, nullptr) == 1) {
    key.set("type", "ECDH").set("name", curve);
  } else if (type == "X25519" || type == "X448") {
    key.set("type", "ECDH").set("name", type);
  } else {
    return key;
  }
  return key.set("size", EVP_PKEY_get_bits(found));
}

std::vector<std::string> shared_signatures(Session& tls) {
  std::vector<std::string> names;
  int sign = 0;
  int hash = 0;
  while (SSL_get_shared_sigalgs(tls.session->get(), static_cast<int>(names.size()), &sign, &hash,
                                nullptr, nullptr, nullptr) > 0) {
    std::string name = text_or_empty(OBJ_nid2sn(sign));
    if (sign == EVP_PKEY_RSA) name = "RSA";
    if (sign == EVP_PKEY_RSA_PSS) name = "RSA-PSS";
    if (sign == EVP_PKEY_EC) name = "ECDSA";
    names.push_back(name + '+' + text_or_empty(OBJ_nid2sn(hash)));
  }
  return names;
}

MaybeBytes unless_empty(Realm& realm, std::string_view bytes) {
  if (bytes.empty()) return {};
  return bytes_to_js(realm, bytes);
}

MaybeBytes finished_message(Realm& realm, Session& tls, bool of_peer) {
  unsigned char message[EVP_MAX_MD_SIZE];
  const std::size_t size = (of_peer ? SSL_get_peer_finished : SSL_get_finished)(
      tls.session->get(), message, sizeof message);
  return unless_empty(realm, text_of(message, std::min(size, sizeof message)));
}

MaybeBytes saved_session(Realm& realm, Session& tls) {
  const SSL_SESSION* session = SSL_get_session(tls.session->get());
  if (session == nullptr) return {};
  return unless_empty(realm, protocol::encode_der(i2d_SSL_SESSION, session));
}

MaybeBytes ticket(Realm& realm, Session& tls) {
  const SSL_SESSION* session = SSL_get_session(tls.session->get());
  const unsigned char* bytes = nullptr;
  std::size_t size = 0;
  if (session != nullptr) SSL_SESSION_get0_ticket(session, &bytes, &size);
  return unless_empty(realm, text_of(bytes, size));
}

bool export_keys(Session& tls, engine::Bytes out, std::string label,
                 std::optional<engine::Bytes> context) {
  const engine::Bytes given = context.value_or(engine::Bytes{});
  const int result =
      SSL_export_keying_material(tls.session->get(), out.data(), out.size(), label.data(),
                                 label.size(), given.data(), given.size(), context ? 1 : 0);
  ERR_clear_error();
  return result == 1;
}

bool set_max_fragment(Session& tls, std::int32_t size) {
  return SSL_set_max_send_fragment(tls.session->get(), size) == 1;
}

const engine::BindingModule kTlsFacts{
    "tlsFacts",
    {bind<peer_names>("peerNames"), bind<peer_chain>("peerChain"), bind<own_chain>("ownChain"),
     bind<chain_problem>("chainProblem"), bind<negotiated>("negotiated"), bind<cipher>("cipher"),
     bind<ephemeral_key>("ephemeralKey"), bind<shared_signatures>("sharedSignatures"),
     bind<finished_message>("finishedMessage"), bind<saved_session>("savedSession"),
     bind<ticket>("ticket"), bind<export_keys>("exportKeys"),
     bind<set_max_fragment>("setMaxFragment")}};

}  // namespace
}  // namespace bucle::node
