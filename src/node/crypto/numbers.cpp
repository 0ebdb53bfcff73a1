// Primes, powers and points on curves. Numbers cross the boundary as big-endian bytes.
#include <openssl/bn.h>
#include <openssl/ec.h>
#include <openssl/objects.h>

#include "node/crypto/openssl.h"

namespace bucle::node::crypto {
namespace {

// Null if it is too long for OpenSSL.
Ref<BIGNUM> number_of(const Data& bytes) {
  return own(BN_bin2bn(bytes.start(), bytes.length(), nullptr));
}
Ref<BIGNUM> number_of(const std::optional<Data>& bytes) {
  return bytes ? number_of(*bytes) : Ref<BIGNUM>{};
}
Ref<BN_CTX> new_scratch() { return {BN_CTX_new(), BN_CTX_free}; }

Data bytes_of(const BIGNUM* number, int size = 0) {
  Data bytes(static_cast<std::size_t>(std::max(size, BN_num_bytes(number))));
  BN_bn2binpad(number, bytes.data(), bytes.length());
  return bytes;
}

Outcome<Data> generate_prime(std::int32_t bits, bool safe, const std::optional<Data>& modulus,
                             const std::optional<Data>& remainder) {
  const Ref<BIGNUM> prime = own(BN_new());
  if (BN_generate_prime_ex(prime, bits, safe ? 1 : 0, number_of(modulus), number_of(remainder),
                           nullptr) != 1) {
    return failed("Prime generation failed");
  }
  return bytes_of(prime);
}

Outcome<bool> check_prime(const Data& candidate) {
  const Ref<BIGNUM> number = number_of(candidate);
  const int verdict = number ? BN_check_prime(number, new_scratch(), nullptr) : -1;
  if (verdict < 0) return failed("The primality check failed");
  return verdict == 1;
}

// As long as the modulus, in a time that does not depend on the exponent.
Outcome<Data> power(const Data& base, const Data& exponent, const Data& modulus) {
  const Ref<BIGNUM> result = own(BN_new());
  const Ref<BIGNUM> prime = number_of(modulus);
  const Ref<BIGNUM> factor = number_of(base);
  const Ref<BIGNUM> count = number_of(exponent);
  if (!prime || !factor || !count ||
      BN_mod_exp_mont_consttime(result, factor, count, prime, new_scratch(), nullptr) != 1) {
    return failed("Exponentiation failed");
  }
  return bytes_of(result, BN_num_bytes(prime));
}

// The groups of RFC 2409 and RFC 3526.
std::optional<Data> group_prime(const std::string& name) {
  const std::pair<std::string_view, BIGNUM* (*)(BIGNUM*)> groups[]{
      {"modp1", BN_get_rfc2409_prime_768},   {"modp2", BN_get_rfc2409_prime_1024},
      {"modp5", BN_get_rfc3526_prime_1536},  {"modp14", BN_get_rfc3526_prime_2048},
      {"modp15", BN_get_rfc3526_prime_3072}, {"modp16", BN_get_rfc3526_prime_4096},
      {"modp17", BN_get_rfc3526_prime_6144}, {"modp18", BN_get_rfc3526_prime_8192}};
  for (const auto& [known, make] : groups) {
    if (known == name) return bytes_of(own(make(nullptr)));
  }
  return {};
}

std::vector<std::string_view> curve_names() {
  std::vector<EC_builtin_curve> curves(EC_get_builtin_curves(nullptr, 0));
  EC_get_builtin_curves(curves.data(), curves.size());
  std::vector<std::string_view> names;
  names.reserve(curves.size());
  for (const EC_builtin_curve& curve : curves) names.emplace_back(OBJ_nid2sn(curve.nid));
  return names;
}

// The short name of a curve that goes by that or by NIST's.
std::optional<std::string_view> find_curve(const std::string& name) {
  const int nist = EC_curve_nist2nid(name.c_str());
  const int nid = nist != NID_undef ? nist : OBJ_sn2nid(name.c_str());
  if (nid == NID_undef) return {};
  return OBJ_nid2sn(nid);
}

// A point in the given form: either one that is encoded already, or a private key's public one.
std::optional<Data> encode_point(const std::string& curve, const Data& input, bool is_private,
                                 std::int32_t form) {
  const Ref<EC_GROUP> group{EC_GROUP_new_by_curve_name(OBJ_sn2nid(curve.c_str())), EC_GROUP_free};
  if (!quietly(group != nullptr)) return {};
  const Ref<EC_POINT> point{EC_POINT_new(group), EC_POINT_free};
  bool is_valid = false;
  if (is_private) {
    const Ref<BIGNUM> scalar = number_of(input);
    is_valid = scalar != nullptr && BN_is_zero(scalar) == 0 &&
               BN_cmp(scalar, EC_GROUP_get0_order(group)) < 0 &&
               EC_POINT_mul(group, point, scalar, nullptr, nullptr, nullptr) == 1;
  } else {
    is_valid = EC_POINT_oct2point(group, point, input.start(), input.size(), nullptr) == 1;
  }
  if (!quietly(is_valid)) return {};
  const auto shape = static_cast<point_conversion_form_t>(form);
  Data encoded(EC_POINT_point2oct(group, point, shape, nullptr, 0, nullptr));
  EC_POINT_point2oct(group, point, shape, encoded.data(), encoded.size(), nullptr);
  return encoded;
}

const engine::BindingModule kNumbers{
    "numbers",
    {bind_task<generate_prime>("crypto.generatePrime"), bind_task<check_prime>("crypto.checkPrime"),
     bind<power>("power"), bind<group_prime>("groupPrime"), bind<curve_names>("curveNames"),
     bind<find_curve>("findCurve"), bind<encode_point>("encodePoint")}};

}  // namespace
}  // namespace bucle::node::crypto
