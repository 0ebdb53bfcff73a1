// X.509 certificates on their own, outside any TLS session.
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include "node/certificate_record.h"
#include "node/crypto/openssl.h"

namespace bucle::node::crypto {
namespace {

using Certificate = Ref<X509>;

// From PEM, or failing that from DER.
Outcome<Certificate> parse(const Data& data) {
  const auto no_passphrase = [](char*, int, int, void*) { return -1; };
  const std::uint8_t* start = data.start();
  X509* parsed = PEM_read_bio_X509_AUX(reader_of(data), nullptr, no_passphrase, nullptr);
  if (parsed == nullptr) parsed = d2i_X509(nullptr, &start, data.length());
  if (parsed == nullptr) return failed("Failed to parse the certificate");
  quietly(true);
  return Certificate{parsed, X509_free};
}

engine::Record describe(Realm& realm, const Certificate& certificate) {
  return describe_certificate(realm, certificate);
}

// One part a line, with line breaks inside a part escaped.
Data name_text(const X509_NAME* name) {
  const Ref<BIO> output = own(BIO_new(BIO_s_mem()));
  X509_NAME_print_ex(output, name, 0,
                     ASN1_STRFLGS_ESC_2253 | ASN1_STRFLGS_ESC_CTRL | ASN1_STRFLGS_UTF8_CONVERT |
                         XN_FLAG_SEP_MULTILINE);
  return contents_of(output);
}

engine::Record texts(Realm& realm, const Certificate& certificate) {
  const Ref<BIO> pem = own(BIO_new(BIO_s_mem()));
  PEM_write_bio_X509(pem, certificate);
  const X509_ALGOR* algorithm = nullptr;
  X509_get0_signature(nullptr, &algorithm, certificate);
  char identifier[128] = "";
  OBJ_obj2txt(identifier, sizeof identifier, algorithm->algorithm, 1);
  const int nid = X509_get_signature_nid(certificate);
  return engine::Record{realm}
      .set("pem", contents_of(pem))
      .set("subject", name_text(X509_get_subject_name(certificate)))
      .set("issuer", name_text(X509_get_issuer_name(certificate)))
      .set("algorithm", nid != NID_undef ? OBJ_nid2ln(nid) : "")
      .set("algorithmOid", identifier);
}

Outcome<Key> public_key(const Certificate& certificate) {
  Key key = own(X509_get_pubkey(certificate));
  if (!key) return failed("Failed to read the certificate's key");
  return key;
}

Outcome<bool> verdict_of(int status) {
  if (quietly(status >= 0)) return status == 1;
  return std::unexpected{
      Failure{{engine::Error::kTypeError, "ERR_INVALID_ARG_VALUE", "Invalid name"}}};
}

// The name in the certificate that matches, which may have a wildcard.
Outcome<std::optional<std::string>> match_host(const Certificate& certificate,
                                               const std::string& name, std::uint32_t flags) {
  char* matched = nullptr;
  const int status = X509_check_host(certificate, name.data(), name.size(), flags, &matched);
  const Ref<char> owned{matched, [](char* text) { OPENSSL_free(text); }};
  return verdict_of(status).transform(
      [&](bool matches) { return matches ? std::optional<std::string>{matched} : std::nullopt; });
}

Outcome<bool> has_email(const Certificate& certificate, const std::string& address,
                        std::uint32_t flags) {
  return verdict_of(X509_check_email(certificate, address.data(), address.size(), flags));
}

Outcome<bool> has_ip(const Certificate& certificate, const std::string& address,
                     std::uint32_t flags) {
  return verdict_of(
      address.contains('\0') ? -1 : X509_check_ip_asc(certificate, address.c_str(), flags));
}

bool is_issued_by(const Certificate& certificate, const Certificate& issuer) {
  return quietly(X509_check_issued(issuer, certificate) == X509_V_OK);
}

bool is_signed_by(const Certificate& certificate, const Key& key) {
  return quietly(X509_verify(certificate, key) == 1);
}

const engine::BindingModule kCertificates{
    "certificates",
    {bind<parse>("parse"), bind<describe>("describe"), bind<texts>("texts"),
     bind<public_key>("publicKey"), bind<match_host>("matchHost"), bind<has_email>("hasEmail"),
     bind<has_ip>("hasIp"), bind<is_issued_by>("isIssuedBy"), bind<is_signed_by>("isSignedBy")}};

}  // namespace
}  // namespace bucle::node::crypto
