#include "protocol/tls_context.h"

#include <openssl/err.h>
#include <openssl/pkcs12.h>
#include <openssl/ssl.h>

#include <array>
#include <climits>

#include "protocol/tls_session.h"

namespace bucle::protocol {
namespace {

using Certificate = Owned<X509, X509_free>;
using Key = Owned<EVP_PKEY, EVP_PKEY_free>;

Owned<BIO, BIO_free> reader_of(std::string_view bytes) {
  ERR_clear_error();
  const auto size = static_cast<int>(std::min<std::size_t>(bytes.size(), INT_MAX));
  return Owned<BIO, BIO_free>{BIO_new_mem_buf(bytes.empty() ? "" : bytes.data(), size)};
}

OrTlsError<> check(bool succeeded, std::string_view fallback) {
  if (succeeded) return {};
  return std::unexpected{take_openssl_error(fallback)};
}

// Without a passphrase of its own, OpenSSL would ask for one at the terminal.
char no_passphrase[] = "";

Certificate read_certificate(BIO* reader) {
  return Certificate{PEM_read_bio_X509_AUX(reader, nullptr, nullptr, no_passphrase)};
}

OrTlsError<> check_end_of_pem() {
  const bool at_end = ERR_GET_REASON(ERR_peek_last_error()) == PEM_R_NO_START_LINE;
  if (at_end) ERR_clear_error();
  return check(at_end, "Failed to parse a certificate");
}

}  // namespace

TlsContext::TlsContext() : context_{SSL_CTX_new(TLS_method())} {
  SSL_CTX_set_min_proto_version(get(), TLS1_2_VERSION);
  // A renegotiation could change the peer's certificate after the program has checked it.
  SSL_CTX_set_options(get(), SSL_OP_NO_RENEGOTIATION);
  SSL_CTX_set_mode(get(), SSL_MODE_RELEASE_BUFFERS);
  TlsSession::install_callbacks(get());
}

OrTlsError<> TlsContext::configure(const std::string& command, const std::string& value) {
  ERR_clear_error();
  const Owned<SSL_CONF_CTX, SSL_CONF_CTX_free> settings{SSL_CONF_CTX_new()};
  SSL_CONF_CTX_set_flags(settings.get(),
                         SSL_CONF_FLAG_FILE | SSL_CONF_FLAG_CLIENT | SSL_CONF_FLAG_SERVER);
  SSL_CONF_CTX_set_ssl_ctx(settings.get(), get());
  return check(SSL_CONF_cmd(settings.get(), command.c_str(), value.c_str()) > 0,
               "Failed to set " + command);
}

void TlsContext::add_options(std::uint64_t ssl_op_bits) { SSL_CTX_set_options(get(), ssl_op_bits); }

OrTlsError<> TlsContext::use_chain(std::string_view chain) {
  const auto reader = reader_of(chain);
  const Certificate leaf = read_certificate(reader.get());
  if (!leaf || SSL_CTX_use_certificate(get(), leaf.get()) != 1) {
    return check(false, "Failed to use the certificate");
  }
  SSL_CTX_clear_chain_certs(get());
  while (const Certificate issuer = read_certificate(reader.get())) {
    if (SSL_CTX_add1_chain_cert(get(), issuer.get()) != 1) break;
  }
  return check_end_of_pem();
}

OrTlsError<> TlsContext::use_key(std::string_view key, const std::string& passphrase) {
  const Key parsed{PEM_read_bio_PrivateKey(reader_of(key).get(), nullptr, nullptr,
                                           const_cast<char*>(passphrase.c_str()))};
  return check(parsed && SSL_CTX_use_PrivateKey(get(), parsed.get()) == 1, "Failed to use the key");
}

OrTlsError<> TlsContext::use_pkcs12(std::string_view archive, const std::string& passphrase) {
  const Owned<PKCS12, PKCS12_free> parsed{d2i_PKCS12_bio(reader_of(archive).get(), nullptr)};
  EVP_PKEY* key = nullptr;
  X509* leaf = nullptr;
  STACK_OF(X509)* issuers = nullptr;
  const bool used = parsed &&
                    PKCS12_parse(parsed.get(), passphrase.c_str(), &key, &leaf, &issuers) == 1 &&
                    key != nullptr && leaf != nullptr &&
                    SSL_CTX_use_cert_and_key(get(), leaf, key, issuers, 1) == 1;
  for (int index = 0; used && index < sk_X509_num(issuers); ++index) {
    X509_STORE_add_cert(SSL_CTX_get_cert_store(get()), sk_X509_value(issuers, index));
    SSL_CTX_add_client_CA(get(), sk_X509_value(issuers, index));
  }
  EVP_PKEY_free(key);
  X509_free(leaf);
  OSSL_STACK_OF_X509_free(issuers);
  return check(used, "Unable to load PFX certificate");
}

OrTlsError<int> TlsContext::use_dh_parameters(std::string_view parameters) {
  if (parameters.empty()) {
    SSL_CTX_set_dh_auto(get(), 1);
    return 0;
  }
  Key parsed{PEM_read_bio_Parameters(reader_of(parameters).get(), nullptr)};
  const int bits = parsed ? EVP_PKEY_get_bits(parsed.get()) : 0;
  const bool used = parsed && SSL_CTX_set0_tmp_dh_pkey(get(), parsed.get()) == 1;
  if (used) std::ignore = parsed.release();
  return check(used, "Failed to use the DH parameters").transform([bits] { return bits; });
}

OrTlsError<int> TlsContext::trust(std::string_view certificates, bool advertised) {
  const auto reader = reader_of(certificates);
  int count = 0;
  for (; const Certificate certificate = read_certificate(reader.get()); ++count) {
    X509_STORE_add_cert(SSL_CTX_get_cert_store(get()), certificate.get());
    if (advertised) SSL_CTX_add_client_CA(get(), certificate.get());
  }
  return check_end_of_pem().transform([count] { return count; });
}

void TlsContext::trust_directory(const std::string& path) {
  SSL_CTX_load_verify_dir(get(), path.c_str());
}

void TlsContext::share_trust_of(const TlsContext& other) {
  SSL_CTX_set1_cert_store(get(), SSL_CTX_get_cert_store(other.get()));
}

void TlsContext::allow_partial_chains() {
  X509_STORE_set_flags(SSL_CTX_get_cert_store(get()), X509_V_FLAG_PARTIAL_CHAIN);
}

OrTlsError<> TlsContext::add_revocation_list(std::string_view list) {
  const Owned<X509_CRL, X509_CRL_free> parsed{
      PEM_read_bio_X509_CRL(reader_of(list).get(), nullptr, nullptr, no_passphrase)};
  X509_STORE* store = SSL_CTX_get_cert_store(get());
  X509_STORE_set_flags(store, X509_V_FLAG_CRL_CHECK | X509_V_FLAG_CRL_CHECK_ALL);
  return check(parsed && X509_STORE_add_crl(store, parsed.get()) == 1, "Failed to parse CRL");
}

OrTlsError<> TlsContext::set_session_context(std::string_view name) {
  ERR_clear_error();
  return check(SSL_CTX_set_session_id_context(get(), bytes_in(name), name.size()) == 1,
               "Failed to set the session context");
}

void TlsContext::set_session_timeout(int seconds) { SSL_CTX_set_timeout(get(), seconds); }

OrTlsError<> TlsContext::set_ticket_secret(std::string_view secret) {
  // OpenSSL wants a 16-byte name and two 32-byte keys, where Node's secret has 48 bytes in all.
  constexpr std::size_t kNameSize = 16;
  std::array<unsigned char, kNameSize + SHA512_DIGEST_LENGTH> keys{};
  secret.copy(reinterpret_cast<char*>(keys.data()), kNameSize);
  SHA512(bytes_in(secret), secret.size(), keys.data() + kNameSize);
  return check(SSL_CTX_set_tlsext_ticket_keys(get(), keys.data(), keys.size()) == 1,
               "Failed to set the ticket keys");
}

std::vector<std::string> TlsContext::ciphers() const {
  const STACK_OF(SSL_CIPHER)* enabled = SSL_CTX_get_ciphers(get());
  std::vector<std::string> names;
  names.reserve(static_cast<std::size_t>(std::max(sk_SSL_CIPHER_num(enabled), 0)));
  for (int index = 0; index < sk_SSL_CIPHER_num(enabled); ++index) {
    names.emplace_back(SSL_CIPHER_get_name(sk_SSL_CIPHER_value(enabled, index)));
  }
  return names;
}

}  // namespace bucle::protocol
