#include "protocol/tls_session.h"

#include <gtest/gtest.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <rapidcheck/gtest.h>

#include "protocol/certificate.h"

namespace bucle::protocol {
namespace {

constexpr std::int64_t kIssued = 1'000'000'000;
constexpr std::int64_t kExpires = kIssued + 1000;

// A self-signed certificate, a server that presents it, and a client that trusts it.
struct Parties {
  Parties() {
    X509* made = certificate.get();
    X509_set_version(made, X509_VERSION_3);
    ASN1_TIME_set(X509_getm_notBefore(made), kIssued);
    ASN1_TIME_set(X509_getm_notAfter(made), kExpires);
    X509_NAME_add_entry_by_txt(X509_get_subject_name(made), "CN", MBSTRING_ASC, bytes_in("a.test"),
                               -1, -1, 0);
    X509_set_issuer_name(made, X509_get_subject_name(made));
    X509_set_pubkey(made, key.get());
    X509_sign(made, key.get(), EVP_sha256());
    SSL_CTX_use_cert_and_key(server.get(), made, key.get(), nullptr, 1);
    X509_STORE_add_cert(SSL_CTX_get_cert_store(client.get()), made);
  }

  Owned<EVP_PKEY, EVP_PKEY_free> key{EVP_EC_gen("P-256")};
  Owned<X509, X509_free> certificate{X509_new()};
  TlsContext server;
  TlsContext client;
};

const Parties& parties() {
  static const Parties kParties;
  return kParties;
}

struct Connection {
  explicit Connection(TlsOptions client_options = {.now = kIssued},
                      TlsOptions server_options = {.is_server = true},
                      const TlsContext& client_context = parties().client)
      : client{client_context, std::move(client_options)},
        server{parties().server, std::move(server_options)} {
    client.set_server_name("a.test");
    client.receive({}, at_client);
  }

  // Carries bytes both ways, `size` at a time, until neither end has more to say.
  void exchange(std::size_t size = SIZE_MAX) {
    const auto carry = [size](TlsSession& from, TlsSession& to, std::string& clear) {
      const std::string bytes = std::exchange(from.output, {});
      for (std::string_view left = bytes; !left.empty();) {
        to.receive(left.substr(0, size), clear);
        left.remove_prefix(std::min(size, left.size()));
      }
    };
    while (!client.output.empty() || !server.output.empty()) {
      carry(client, server, at_server);
      carry(server, client, at_client);
    }
  }

  TlsSession client;
  TlsSession server;
  std::string at_client;
  std::string at_server;
};

TEST(TlsSession, HoldsDataUntilThePeerIsTrusted) {
  Connection connection;
  connection.exchange();
  connection.server.trust_peer();
  connection.server.send("early");
  connection.exchange();
  EXPECT_EQ(connection.at_client, "");
  connection.client.trust_peer();
  connection.client.receive({}, connection.at_client);
  EXPECT_EQ(connection.at_client, "early");
}

TEST(TlsSession, VerifiesAgainstItsTrustAtTheGivenTime) {
  const auto verdict = [](std::int64_t now, const TlsContext& context) {
    Connection connection{{.now = now}, {.is_server = true}, context};
    connection.exchange();
    return SSL_get_verify_result(connection.client.get());
  };
  EXPECT_EQ(verdict(kIssued + 1, parties().client), X509_V_OK);
  EXPECT_EQ(verdict(kExpires + 1, parties().client), X509_V_ERR_CERT_HAS_EXPIRED);
  EXPECT_EQ(verdict(kIssued + 1, TlsContext{}), X509_V_ERR_DEPTH_ZERO_SELF_SIGNED_CERT);
}

TEST(TlsSession, PausesAtTheHello) {
  Connection connection{{.protocols = "\1x\1y"}, {.is_server = true, .pause_at_hello = true}};
  connection.exchange();
  ASSERT_EQ(connection.server.notices.take().kind, TlsNotice::kHello);
  EXPECT_EQ(connection.server.hello().server_name, "a.test");
  EXPECT_EQ(connection.server.hello().protocols, "\1x\1y");
  connection.server.answer_hello({.protocols = "\1z"});
  connection.server.receive({}, connection.at_server);
  connection.exchange();
  EXPECT_EQ(connection.client.error().reason, "tlsv1 alert no application protocol");
}

TEST(Certificate, QuotesANameThatCouldPassForTwo) {
  const Owned<X509, X509_free> certificate{X509_new()};
  const Owned<GENERAL_NAMES, GENERAL_NAMES_free> names{GENERAL_NAMES_new()};
  sk_GENERAL_NAME_push(
      names.get(), a2i_GENERAL_NAME(nullptr, nullptr, nullptr, GEN_DNS, "a.test, DNS:b.test", 0));
  X509_add1_ext_i2d(certificate.get(), NID_subject_alt_name, names.get(), 0, 0);
  EXPECT_EQ(names_in(certificate.get()).alternative_names,
            std::vector<std::string>{"DNS:\"a.test\\u002c DNS:b.test\""});
}

RC_GTEST_PROP(TlsSession, AnyDivisionCarriesTheSameData, (const std::string& text)) {
  const auto size = *rc::gen::inRange<std::size_t>(1, 3000);
  const std::string sent = text + std::string(*rc::gen::inRange(0, 40'000), 'x');
  Connection connection;
  connection.exchange(size);
  connection.client.trust_peer();
  connection.server.trust_peer();
  connection.client.send(sent);
  connection.client.send_end();
  connection.exchange(size);
  RC_ASSERT(connection.at_server == sent);
  RC_ASSERT(connection.server.peer_has_closed());
}

RC_GTEST_PROP(TlsSession, RandomBytesAreNeverData, (const std::string& bytes)) {
  Connection connection;
  if (*rc::gen::arbitrary<bool>()) connection.exchange();
  connection.server.trust_peer();
  connection.server.receive(bytes, connection.at_server);
  RC_ASSERT(connection.at_server.empty());
}

}  // namespace
}  // namespace bucle::protocol
