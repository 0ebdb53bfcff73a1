#pragma once

#include <vector>

#include "protocol/openssl.h"

extern "C" void SSL_CTX_free(SSL_CTX*);

namespace bucle::protocol {

// The credentials, trust and policy that sessions start from. A new one trusts nobody, and
// speaks TLS 1.2 and 1.3. Sessions keep their own share of it.
class TlsContext {
 public:
  TlsContext();

  // One of the commands of `SSL_CONF_cmd`, as a configuration file spells it: "MinProtocol",
  // "CipherString", "Groups" and so on.
  OrTlsError<> configure(const std::string& command, const std::string& value);
  void add_options(std::uint64_t ssl_op_bits);

  // Certificates and keys are PEM. A chain begins with the certificate that it is for.
  OrTlsError<> use_chain(std::string_view chain);
  OrTlsError<> use_key(std::string_view key, const std::string& passphrase);
  OrTlsError<> use_pkcs12(std::string_view archive, const std::string& passphrase);
  // Empty parameters leave the choice to OpenSSL. Returns the size of the prime, if one was given.
  OrTlsError<int> use_dh_parameters(std::string_view parameters);

  // Returns how many certificates there were. A server names `advertised` ones to its clients.
  OrTlsError<int> trust(std::string_view certificates, bool advertised);
  // A folder of certificates named by their hashes. They are read only when a peer needs one.
  void trust_directory(const std::string& path);
  // Neither context may add to its trust afterwards.
  void share_trust_of(const TlsContext& other);
  void allow_partial_chains();
  OrTlsError<> add_revocation_list(std::string_view list);

  OrTlsError<> set_session_context(std::string_view name);
  void set_session_timeout(int seconds);
  // Servers with the same secret can resume each other's sessions.
  OrTlsError<> set_ticket_secret(std::string_view secret);

  // The names of the cipher suites that are enabled.
  std::vector<std::string> ciphers() const;
  SSL_CTX* get() const { return context_.get(); }

 private:
  Owned<SSL_CTX, SSL_CTX_free> context_;
};

}  // namespace bucle::protocol
