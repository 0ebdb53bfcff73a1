// What is done with asymmetric keys: signatures, encryption and agreement.
#include "node/crypto/openssl.h"

namespace bucle::node::crypto {
namespace {

Ref<EVP_PKEY_CTX> context_for(const Key& key) {
  return own(EVP_PKEY_CTX_new_from_pkey(nullptr, key, nullptr));
}

// `produce(output, size)` gives the size alone when it has no output, as OpenSSL's functions do.
template <typename Produce>
Outcome<Data> collect(Produce produce) {
  std::size_t size = 0;
  if (produce(nullptr, &size) != 1) return failed("The key does not support this operation");
  Data output(size + 1);
  if (produce(output.data(), &size) != 1) return failed("The operation failed");
  output.resize(size);
  return output;
}

template <auto Init, auto Apply>
Outcome<Data> transform(const Key& key, const Params& params, const Data& input) {
  const Ref<EVP_PKEY_CTX> context = context_for(key);
  if (Init(context, params.list()) != 1) return failed("The key does not support this operation");
  return collect([&](std::uint8_t* output, std::size_t* size) {
    return Apply(context, output, size, input.start(), input.size());
  });
}

template <auto Init>
Outcome<Ref<EVP_MD_CTX>> start_message(const Key& key, const std::optional<std::string>& digest,
                                       const Params& params) {
  Ref<EVP_MD_CTX> context = own(EVP_MD_CTX_new());
  if (Init(context, nullptr, digest ? digest->c_str() : nullptr, nullptr, nullptr, key,
           params.list()) != 1) {
    return failed("The key does not support signatures");
  }
  return context;
}

Outcome<Data> sign(const Key& key, const std::optional<std::string>& digest, const Params& params,
                   const Data& message) {
  return start_message<EVP_DigestSignInit_ex>(key, digest, params)
      .and_then([&](EVP_MD_CTX* context) {
        return collect([&](std::uint8_t* output, std::size_t* size) {
          return EVP_DigestSign(context, output, size, message.start(), message.size());
        });
      });
}

Outcome<bool> verify(const Key& key, const std::optional<std::string>& digest, const Params& params,
                     const Data& message, const Data& signature) {
  return start_message<EVP_DigestVerifyInit_ex>(key, digest, params)
      .transform([&](EVP_MD_CTX* context) {
        return quietly(EVP_DigestVerify(context, signature.start(), signature.size(),
                                        message.start(), message.size()) == 1);
      });
}

Outcome<bool> verify_digest(const Key& key, const Params& params, const Data& digest,
                            const Data& signature) {
  const Ref<EVP_PKEY_CTX> context = context_for(key);
  if (EVP_PKEY_verify_init_ex(context, params.list()) != 1)
    return failed("The key does not support signatures");
  return quietly(EVP_PKEY_verify(context, signature.start(), signature.size(), digest.start(),
                                 digest.size()) == 1);
}

Outcome<Data> agree(const Key& own_key, const Key& peer, const Params& params) {
  const Ref<EVP_PKEY_CTX> context = context_for(own_key);
  if (EVP_PKEY_derive_init_ex(context, params.list()) != 1 ||
      EVP_PKEY_derive_set_peer(context, peer) != 1) {
    return failed("The keys do not agree");
  }
  return collect([&](std::uint8_t* output, std::size_t* size) {
    return EVP_PKEY_derive(context, output, size);
  });
}

const engine::BindingModule kAsymmetric{
    "asymmetric",
    {bind_task<transform<EVP_PKEY_encrypt_init_ex, EVP_PKEY_encrypt>>("crypto.encrypt"),
     bind_task<transform<EVP_PKEY_decrypt_init_ex, EVP_PKEY_decrypt>>("crypto.decrypt"),
     bind_task<transform<EVP_PKEY_sign_init_ex, EVP_PKEY_sign>>("crypto.signDigest"),
     bind_task<transform<EVP_PKEY_verify_recover_init_ex, EVP_PKEY_verify_recover>>(
         "crypto.recover"),
     bind_task<sign>("crypto.sign"), bind_task<verify>("crypto.verify"),
     bind<verify_digest>("verifyDigest"), bind_task<agree>("crypto.agree")}};

}  // namespace
}  // namespace bucle::node::crypto
