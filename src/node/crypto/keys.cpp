// Making, reading and writing asymmetric keys.
#include <openssl/encoder.h>
#include <openssl/pem.h>

#include <algorithm>

#include "node/crypto/openssl.h"

namespace bucle::node::crypto {
namespace {

Ref<EVP_PKEY_CTX> context_for(const std::string& type) {
  return own(EVP_PKEY_CTX_new_from_name(nullptr, type.c_str(), nullptr));
}

// Without this, OpenSSL would ask at the terminal.
int give_passphrase(char* room, int size, int /*is_writing*/, void* given) {
  const auto& passphrase = *static_cast<const std::optional<Data>*>(given);
  if (!passphrase || passphrase->length() > size) return -1;
  std::ranges::copy(*passphrase, room);
  return passphrase->length();
}

// `type` is "pem", or the structure of DER.
Outcome<Key> decode(const Data& data, const std::string& type, bool is_private,
                    std::optional<Data> passphrase) {
  const std::uint8_t* start = data.start();
  EVP_PKEY* key = nullptr;
  if (type == "pem") {
    key = PEM_read_bio_PrivateKey(reader_of(data), nullptr, give_passphrase, &passphrase);
  } else if (type == "encrypted") {
    key = d2i_PKCS8PrivateKey_bio(reader_of(data), nullptr, give_passphrase, &passphrase);
  } else if (type == "pkcs8") {
    const Ref<PKCS8_PRIV_KEY_INFO> info{d2i_PKCS8_PRIV_KEY_INFO(nullptr, &start, data.length()),
                                        PKCS8_PRIV_KEY_INFO_free};
    if (info) key = EVP_PKCS82PKEY(info);
  } else if (type == "x509") {
    const Ref<X509> certificate{d2i_X509(nullptr, &start, data.length()), X509_free};
    if (certificate) key = X509_get_pubkey(certificate);
  } else if (type == "spki") {
    key = d2i_PUBKEY(nullptr, &start, data.length());
  } else {
    const int algorithm = type == "sec1" ? EVP_PKEY_EC : EVP_PKEY_RSA;
    key = (is_private ? d2i_PrivateKey : d2i_PublicKey)(algorithm, nullptr, &start, data.length());
  }
  if (key == nullptr) return failed("Failed to read the key");
  quietly(true);
  return own(key);
}

// The general encoder takes an empty passphrase for none in this one form.
Outcome<Data> encode_traditional_pem(const Key& key, const std::string& name,
                                     const Data& passphrase) {
  const Ref<EVP_CIPHER> cipher{EVP_CIPHER_fetch(nullptr, name.c_str(), nullptr), EVP_CIPHER_free};
  const Ref<BIO> output = own(BIO_new(BIO_s_mem()));
  if (!cipher || PEM_write_bio_PrivateKey_traditional(output, key, cipher, passphrase.start(),
                                                      passphrase.length(), nullptr, nullptr) != 1) {
    return failed("Failed to encode the key");
  }
  return contents_of(output);
}

Outcome<Data> encode(const Key& key, bool is_private, const std::string& format,
                     const std::string& structure, const std::optional<std::string>& cipher,
                     const std::optional<Data>& passphrase) {
  if (cipher && passphrase && structure == "type-specific")
    return encode_traditional_pem(key, *cipher, *passphrase);
  const Ref<OSSL_ENCODER_CTX> encoder{
      OSSL_ENCODER_CTX_new_for_pkey(key, is_private ? EVP_PKEY_KEYPAIR : EVP_PKEY_PUBLIC_KEY,
                                    format.c_str(), structure.c_str(), nullptr),
      OSSL_ENCODER_CTX_free};
  const Ref<BIO> output = own(BIO_new(BIO_s_mem()));
  const bool is_protected =
      !cipher ||
      (passphrase && OSSL_ENCODER_CTX_set_cipher(encoder, cipher->c_str(), nullptr) == 1 &&
       OSSL_ENCODER_CTX_set_passphrase(encoder, passphrase->start(), passphrase->size()) == 1);
  if (!is_protected || OSSL_ENCODER_to_bio(encoder, output) != 1)
    return failed("Failed to encode the key");
  return contents_of(output);
}

Outcome<Key> from_params(const std::string& type, const Params& params, bool is_private) {
  const Ref<EVP_PKEY_CTX> context = context_for(type);
  EVP_PKEY* key = nullptr;
  if (!context || EVP_PKEY_fromdata_init(context) != 1 ||
      EVP_PKEY_fromdata(context, &key, is_private ? EVP_PKEY_KEYPAIR : EVP_PKEY_PUBLIC_KEY,
                        params.list()) != 1) {
    return failed("Invalid key data");
  }
  return own(key);
}

engine::Record to_params(Realm& realm, const Key& key, bool with_private) {
  OSSL_PARAM* list = nullptr;
  quietly(EVP_PKEY_todata(key, with_private ? EVP_PKEY_KEYPAIR : EVP_PKEY_PUBLIC_KEY, &list) == 1);
  return Params::describe(realm, Ref<OSSL_PARAM>{list, OSSL_PARAM_free});
}

Value describe(Realm& realm, const Key& key) {
  const char* type = EVP_PKEY_get0_type_name(key);
  return make_array(realm, type != nullptr ? type : "", EVP_PKEY_get_bits(key));
}

bool equal(const Key& left, const Key& right) { return quietly(EVP_PKEY_eq(left, right) == 1); }

// With `domain`, those parameters are generated first, as DSA and Diffie-Hellman need.
Outcome<Key> generate(const std::string& type, const Params& params,
                      const std::optional<Params>& domain) {
  const auto run = [](EVP_PKEY_CTX* context, auto init, const Params& settings) {
    EVP_PKEY* key = nullptr;
    if (context != nullptr && init(context) == 1 &&
        EVP_PKEY_CTX_set_params(context, settings.list()) == 1) {
      EVP_PKEY_generate(context, &key);
    }
    return own(key);
  };
  Ref<EVP_PKEY_CTX> context = context_for(type);
  if (domain) {
    const Key group = run(context, EVP_PKEY_paramgen_init, *domain);
    if (!group) return failed("Parameter generation failed");
    context = own(EVP_PKEY_CTX_new_from_pkey(nullptr, group, nullptr));
  }
  Key key = run(context, EVP_PKEY_keygen_init, params);
  if (!key) return failed("Key generation failed");
  return key;
}

// A new key with the same domain parameters.
Outcome<Key> generate_like(const Key& model) {
  const auto context = own(EVP_PKEY_CTX_new_from_pkey(nullptr, model, nullptr));
  EVP_PKEY* key = nullptr;
  if (!context || EVP_PKEY_keygen_init(context) != 1 || EVP_PKEY_generate(context, &key) != 1) {
    return failed("Key generation failed");
  }
  return own(key);
}

bool is_consistent(const Key& key) {
  return quietly(EVP_PKEY_pairwise_check(own(EVP_PKEY_CTX_new_from_pkey(nullptr, key, nullptr))) ==
                 1);
}

const engine::BindingModule kKeys{
    "keys",
    {bind<decode>("decode"), bind<encode>("encode"), bind<from_params>("fromParams"),
     bind<to_params>("toParams"), bind<describe>("describe"), bind<equal>("equal"),
     bind<is_consistent>("isConsistent"), bind_task<generate>("crypto.generateKeyPair"),
     bind_task<generate_like>("crypto.generateLike")}};

}  // namespace
}  // namespace bucle::node::crypto
