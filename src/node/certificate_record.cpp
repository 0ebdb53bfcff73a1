#include "node/certificate_record.h"

#include "node/byte_strings.h"

namespace bucle::node {
namespace {

using engine::Realm;
using engine::Record;
using protocol::CertificateFacts;

std::vector<std::string_view> flatten(const CertificateFacts::Pairs& pairs) {
  std::vector<std::string_view> flat;
  for (const auto& [name, value] : pairs) flat.insert(flat.end(), {name, value});
  return flat;
}

}  // namespace

Record describe_names(Realm& realm, const CertificateFacts& facts) {
  return Record{realm}
      .set("subject", flatten(facts.subject))
      .set("alternativeNames", facts.alternative_names);
}

Record describe_certificate(Realm& realm, X509* certificate) {
  const CertificateFacts facts = protocol::facts_of(certificate);
  return describe_names(realm, facts)
      .set("issuer", flatten(facts.issuer))
      .set("access", flatten(facts.access))
      .set("isSelfIssued", facts.is_self_issued)
      .set("ca", facts.is_authority)
      .set("modulus", facts.modulus)
      .set("bits", facts.key_bits)
      .set("exponent", facts.exponent)
      .set("pubkey", bytes_to_js(realm, facts.public_key))
      .set("asn1Curve", facts.curve)
      .set("nistCurve", facts.nist_curve)
      .set("valid_from", facts.valid_from)
      .set("valid_to", facts.valid_to)
      .set("fingerprint", facts.sha1)
      .set("fingerprint256", facts.sha256)
      .set("fingerprint512", facts.sha512)
      .set("ext_key_usage", facts.extended_key_usage)
      .set("serialNumber", facts.serial_number)
      .set("raw", bytes_to_js(realm, facts.der));
}

}  // namespace bucle::node
