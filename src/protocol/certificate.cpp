#include "protocol/certificate.h"

#include <openssl/core_names.h>
#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/x509v3.h>

#include <algorithm>

namespace bucle::protocol {
namespace {

// What `print` writes to a BIO.
std::string printed(auto print) {
  const Owned<BIO, BIO_free> out{BIO_new(BIO_s_mem())};
  print(out.get());
  char* text = nullptr;
  const long size = BIO_get_mem_data(out.get(), &text);
  return {text, text + size};
}

// Takes ownership of a string that OpenSSL allocated.
std::string adopt(char* text) {
  std::string copy = text_or_empty(text);
  OPENSSL_free(text);
  return copy;
}

std::string object_text(const ASN1_OBJECT* object, bool as_numbers) {
  char text[128] = "";
  OBJ_obj2txt(text, sizeof text, object, as_numbers ? 1 : 0);
  return text;
}

template <typename T, auto Free>
Owned<T, Free> extension(X509* certificate, int nid) {
  return Owned<T, Free>{static_cast<T*>(X509_get_ext_d2i(certificate, nid, nullptr, nullptr))};
}

CertificateFacts::Pairs parts_of(const X509_NAME* name) {
  CertificateFacts::Pairs parts;
  for (int index = 0; index < X509_NAME_entry_count(name); ++index) {
    const X509_NAME_ENTRY* entry = X509_NAME_get_entry(name, index);
    const ASN1_OBJECT* type = X509_NAME_ENTRY_get_object(entry);
    unsigned char* value = nullptr;
    const int size = ASN1_STRING_to_UTF8(&value, X509_NAME_ENTRY_get_data(entry));
    const int nid = OBJ_obj2nid(type);
    parts.emplace_back(nid == NID_undef ? object_text(type, true) : OBJ_nid2sn(nid),
                       text_of(value, std::max(size, 0)));
    OPENSSL_free(value);
  }
  return parts;
}

std::string quoted_if_needed(std::string_view value) {
  const auto is_odd = [](unsigned char c) {
    return c < ' ' || c > '~' || std::string_view{"\",\\'"}.contains(static_cast<char>(c));
  };
  if (std::ranges::none_of(value, is_odd)) return std::string{value};
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string quoted = "\"";
  for (const unsigned char c : value) {
    if (is_odd(c)) {
      quoted += {'\\', 'u', '0', '0', kDigits[c / 16], kDigits[c % 16]};
    } else {
      quoted += static_cast<char>(c);
    }
  }
  return quoted + '"';
}

// The kind of the name, and its text. OpenSSL prints these three as C strings, so a zero byte
// would cut them short.
std::pair<std::string, std::string> split_name(GENERAL_NAME* name) {
  int type = 0;
  const auto* value = static_cast<const ASN1_STRING*>(GENERAL_NAME_get0_value(name, &type));
  const std::string text = printed([&](BIO* out) { GENERAL_NAME_print(out, name); });
  const std::string kind = text.substr(0, text.find(':'));
  if (type == GEN_DNS || type == GEN_URI || type == GEN_EMAIL) {
    return {kind, std::string{text_of(ASN1_STRING_get0_data(value), ASN1_STRING_length(value))}};
  }
  return {kind, text.substr(std::min(kind.size() + 1, text.size()))};
}

std::string fingerprint(X509* certificate, const EVP_MD* algorithm) {
  unsigned char digest[EVP_MAX_MD_SIZE];
  unsigned size = 0;
  X509_digest(certificate, algorithm, digest, &size);
  return adopt(OPENSSL_buf2hexstr(digest, size));
}

std::string number_of(const EVP_PKEY* key, const char* name) {
  BIGNUM* number = nullptr;
  EVP_PKEY_get_bn_param(key, name, &number);
  const Owned<BIGNUM, BN_free> owned{number};
  return owned ? printed([&](BIO* out) { BN_print(out, number); }) : "";
}

void describe_key(X509* certificate, CertificateFacts& facts) {
  const EVP_PKEY* key = X509_get0_pubkey(certificate);
  if (key == nullptr) return;
  char curve[80];
  if (EVP_PKEY_is_a(key, "RSA") == 1) {
    facts.modulus = number_of(key, OSSL_PKEY_PARAM_RSA_N);
    facts.exponent = "0x" + number_of(key, OSSL_PKEY_PARAM_RSA_E);
    facts.public_key = encode_der(i2d_X509_PUBKEY, X509_get_X509_PUBKEY(certificate));
  } else if (EVP_PKEY_get_group_name(key, curve, sizeof curve, nullptr) == 1) {
    const ASN1_BIT_STRING* point = X509_get0_pubkey_bitstr(certificate);
    facts.public_key = text_of(ASN1_STRING_get0_data(point), ASN1_STRING_length(point));
    facts.curve = curve;
    facts.nist_curve = text_or_empty(EC_curve_nid2nist(OBJ_txt2nid(curve)));
  }
  facts.key_bits = EVP_PKEY_get_bits(key);
}

}  // namespace

CertificateFacts names_in(X509* certificate) {
  CertificateFacts facts{.subject = parts_of(X509_get_subject_name(certificate))};
  const auto names =
      extension<GENERAL_NAMES, GENERAL_NAMES_free>(certificate, NID_subject_alt_name);
  for (int index = 0; index < sk_GENERAL_NAME_num(names.get()); ++index) {
    const auto [kind, text] = split_name(sk_GENERAL_NAME_value(names.get(), index));
    facts.alternative_names.push_back(kind + ':' + quoted_if_needed(text));
  }
  return facts;
}

CertificateFacts facts_of(X509* certificate) {
  CertificateFacts facts = names_in(certificate);
  facts.issuer = parts_of(X509_get_issuer_name(certificate));
  const auto access =
      extension<AUTHORITY_INFO_ACCESS, AUTHORITY_INFO_ACCESS_free>(certificate, NID_info_access);
  for (int index = 0; index < sk_ACCESS_DESCRIPTION_num(access.get()); ++index) {
    const ACCESS_DESCRIPTION* entry = sk_ACCESS_DESCRIPTION_value(access.get(), index);
    const auto [kind, text] = split_name(entry->location);
    facts.access.emplace_back(object_text(entry->method, false) + " - " + kind, text);
  }
  const auto uses =
      extension<EXTENDED_KEY_USAGE, EXTENDED_KEY_USAGE_free>(certificate, NID_ext_key_usage);
  for (int index = 0; index < sk_ASN1_OBJECT_num(uses.get()); ++index) {
    facts.extended_key_usage.push_back(object_text(sk_ASN1_OBJECT_value(uses.get(), index), true));
  }
  facts.valid_from =
      printed([&](BIO* out) { ASN1_TIME_print(out, X509_get0_notBefore(certificate)); });
  facts.valid_to =
      printed([&](BIO* out) { ASN1_TIME_print(out, X509_get0_notAfter(certificate)); });
  const Owned<BIGNUM, BN_free> serial{
      ASN1_INTEGER_to_BN(X509_get0_serialNumber(certificate), nullptr)};
  if (serial) facts.serial_number = adopt(BN_bn2hex(serial.get()));
  facts.is_authority = X509_check_ca(certificate) == 1;
  facts.is_self_issued = X509_check_issued(certificate, certificate) == X509_V_OK;
  describe_key(certificate, facts);
  facts.sha1 = fingerprint(certificate, EVP_sha1());
  facts.sha256 = fingerprint(certificate, EVP_sha256());
  facts.sha512 = fingerprint(certificate, EVP_sha512());
  facts.der = encode_der(i2d_X509, certificate);
  ERR_clear_error();
  return facts;
}

}  // namespace bucle::protocol
