#pragma once

#include <vector>

#include "protocol/openssl.h"

namespace bucle::protocol {

// A certificate's contents, in the words that Node uses for them.
struct CertificateFacts {
  using Pairs = std::vector<std::pair<std::string, std::string>>;

  Pairs subject;
  Pairs issuer;
  Pairs access;  // Such as "OCSP - URI" and an address.
  // Such as "DNS:a.test". One that holds a comma, a quote or a control character is a JSON
  // string, so that no name can pass for two once they are joined.
  std::vector<std::string> alternative_names;
  std::vector<std::string> extended_key_usage;
  std::string valid_from;
  std::string valid_to;
  std::string serial_number;
  bool is_authority = false;
  bool is_self_issued = false;

  int key_bits = 0;
  std::string public_key;
  std::string modulus;
  std::string exponent;
  std::string curve;
  std::string nist_curve;

  std::string sha1;
  std::string sha256;
  std::string sha512;
  std::string der;
};

// Only the subject and the alternative names, which are all that a check of identity reads.
CertificateFacts names_in(X509* certificate);
CertificateFacts facts_of(X509* certificate);

}  // namespace bucle::protocol
