// Hashes and HMACs, and what is derived from them or from chance.
#include <openssl/core_names.h>
#include <openssl/kdf.h>
#include <openssl/objects.h>
#include <openssl/rand.h>

#include <array>

#include "node/crypto/openssl.h"

namespace bucle::node::crypto {
namespace {

// The bytes of a view or the UTF-8 of a string. Short ones need no allocation.
class Input {
 public:
  Input(v8::Isolate* isolate, Value value) {
    if (value->IsArrayBufferView()) {
      const auto contents =
          value.As<v8::ArrayBufferView>()->GetContents({room_.data(), room_.size()});
      if (!contents.empty()) bytes_ = {contents.data(), contents.size()};
    } else if (value->IsString()) {
      read_text(isolate, value.As<v8::String>());
    }
  }
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;

  const std::uint8_t* data() const { return bytes_.data(); }
  std::size_t size() const { return bytes_.size(); }

 private:
  void read_text(v8::Isolate* isolate, Local<v8::String> text) {
    constexpr std::size_t kMostBytesPerUnit = 3;
    if (static_cast<std::size_t>(text->Length()) * kMostBytesPerUnit > room_.size()) {
      long_text_ = engine::to_utf8(isolate, text);
      bytes_ = {reinterpret_cast<std::uint8_t*>(long_text_.data()), long_text_.size()};
      return;
    }
    bytes_ = {room_.data(),
              text->WriteUtf8V2(isolate, reinterpret_cast<char*>(room_.data()), room_.size(),
                                v8::String::WriteFlags::kReplaceInvalidUtf8)};
  }

  std::array<std::uint8_t, 4096> room_;
  std::string long_text_;
  Bytes bytes_{room_.data(), 0};
};

// A hash in progress, or an HMAC.
struct Sum : engine::Resource {
  Ref<EVP_MD_CTX> hash;
  Ref<EVP_MAC_CTX> mac;
  bool is_extendable = false;
};

// The digest's name in OpenSSL, its size, whether it is extendable, and a sum of it.
MaybeValue find_digest(Realm& realm, const std::string& name, bool keyed) {
  // The old table knows aliases such as "RSA-SHA256", and the providers know newer digests.
  const EVP_MD* known = EVP_get_digestbyname(name.c_str());
  const Ref<EVP_MD> digest{
      EVP_MD_fetch(nullptr, known != nullptr ? EVP_MD_get0_name(known) : name.c_str(), nullptr),
      EVP_MD_free};
  if (quietly(digest == nullptr || name.contains('\0'))) return {};
  const char* proper_name = EVP_MD_get0_name(digest);
  const bool is_extendable = (EVP_MD_get_flags(digest) & EVP_MD_FLAG_XOF) != 0;
  auto sum = std::make_unique<Sum>();
  sum->is_extendable = is_extendable;
  bool ready = false;
  if (keyed) {
    const Ref<EVP_MAC> hmac{EVP_MAC_fetch(nullptr, "HMAC", nullptr), EVP_MAC_free};
    const OSSL_PARAM params[]{
        OSSL_PARAM_construct_utf8_string(OSSL_MAC_PARAM_DIGEST, const_cast<char*>(proper_name), 0),
        OSSL_PARAM_construct_end()};
    sum->mac = {EVP_MAC_CTX_new(hmac), EVP_MAC_CTX_free};
    ready = !is_extendable && EVP_MAC_CTX_set_params(sum->mac, params) == 1;
  } else {
    sum->hash = own(EVP_MD_CTX_new());
    ready = EVP_DigestInit_ex2(sum->hash, digest, nullptr) == 1;
  }
  if (!quietly(ready)) return {};
  return make_array(realm, proper_name, EVP_MD_get_size(digest), is_extendable, std::move(sum));
}

Outcome<> restart(Realm& realm, Sum& sum, Value key) {
  const Input secret{realm.isolate(), key};
  const int status = sum.mac ? EVP_MAC_init(sum.mac, secret.data(), secret.size(), nullptr)
                             : EVP_DigestInit_ex2(sum.hash, nullptr, nullptr);
  if (status != 1) return failed("Digest initialization failed");
  return {};
}

Outcome<std::unique_ptr<Sum>> duplicate(Sum& sum) {
  auto copy = std::make_unique<Sum>();
  copy->is_extendable = sum.is_extendable;
  if (sum.mac) {
    copy->mac = {EVP_MAC_CTX_dup(sum.mac), EVP_MAC_CTX_free};
  } else {
    copy->hash = own(EVP_MD_CTX_dup(sum.hash));
  }
  if (!copy->mac && !copy->hash) return failed("Digest copy failed");
  return copy;
}

Outcome<> update(Realm& realm, Sum& sum, Value data) {
  const Input input{realm.isolate(), data};
  const int status = sum.mac ? EVP_MAC_update(sum.mac, input.data(), input.size())
                             : EVP_DigestUpdate(sum.hash, input.data(), input.size());
  if (status != 1) return failed("Hash update failed");
  return {};
}

Outcome<> finish(Sum& sum, Bytes result) {
  bool done = result.empty();
  if (std::size_t written = 0; sum.mac) {
    done = EVP_MAC_final(sum.mac, result.data(), &written, result.size()) == 1;
  } else if (sum.is_extendable) {
    done = done || EVP_DigestFinalXOF(sum.hash, result.data(), result.size()) == 1;
  } else if (std::cmp_equal(result.size(), EVP_MD_CTX_get_size(sum.hash))) {
    done = done || EVP_DigestFinal_ex(sum.hash, result.data(), nullptr) == 1;
  }
  if (!done) return failed("Digest failed");
  return {};
}

Outcome<> sum_at_once(Realm& realm, Sum& sum, Value key, Value data, Bytes result) {
  return restart(realm, sum, key).and_then([&] { return update(realm, sum, data); }).and_then([&] {
    return finish(sum, result);
  });
}

Outcome<Data> digest(const std::string& name, const Data& data) {
  Data result(EVP_MAX_MD_SIZE);
  std::size_t size = 0;
  if (EVP_Q_digest(nullptr, name.c_str(), nullptr, data.start(), data.size(), result.data(),
                   &size) != 1) {
    return failed("Digest failed");
  }
  result.resize(size);
  return result;
}

Outcome<Data> hmac(const std::string& name, const Data& key, const Data& data) {
  Data result(EVP_MAX_MD_SIZE);
  std::size_t size = 0;
  if (EVP_Q_mac(nullptr, "HMAC", nullptr, name.c_str(), nullptr, key.start(), key.size(),
                data.start(), data.size(), result.data(), result.size(), &size) == nullptr) {
    return failed("HMAC failed");
  }
  result.resize(size);
  return result;
}

// With aliases, and whether or not a provider has them.
std::vector<std::string> algorithm_names(bool of_ciphers) {
  std::vector<std::string> names;
  OPENSSL_init_crypto(OPENSSL_INIT_ADD_ALL_CIPHERS | OPENSSL_INIT_ADD_ALL_DIGESTS, nullptr);
  OBJ_NAME_do_all_sorted(
      of_ciphers ? OBJ_NAME_TYPE_CIPHER_METH : OBJ_NAME_TYPE_MD_METH,
      [](const OBJ_NAME* entry, void* all) {
        static_cast<decltype(names)*>(all)->emplace_back(entry->name);
      },
      &names);
  return names;
}

Outcome<Data> derive_key(const std::string& function, const Params& params, std::int32_t size) {
  Data key(static_cast<std::size_t>(std::max(size, 0)));
  if (key.empty()) return key;
  const Ref<EVP_KDF> method{EVP_KDF_fetch(nullptr, function.c_str(), nullptr), EVP_KDF_free};
  const Ref<EVP_KDF_CTX> context{EVP_KDF_CTX_new(method), EVP_KDF_CTX_free};
  if (!context || EVP_KDF_derive(context, key.data(), key.size(), params.list()) != 1) {
    return failed("Deriving bits failed");
  }
  return key;
}

// What is wrong with these costs, if anything.
std::optional<std::string> check_scrypt(std::uint64_t cost, std::uint64_t block_size,
                                        std::uint64_t parallelization, std::uint64_t memory) {
  if (EVP_PBE_scrypt(nullptr, 0, nullptr, 0, cost, block_size, parallelization, memory, nullptr,
                     0) == 1) {
    return {};
  }
  return failed("out of range").error().error.message;
}

Outcome<> fill_random(Bytes bytes) {
  if (!std::in_range<int>(bytes.size()) ||
      (!bytes.empty() && RAND_bytes(bytes.data(), static_cast<int>(bytes.size())) != 1)) {
    return failed("No random bytes are available");
  }
  return {};
}

Outcome<Data> random_bytes(std::int32_t size) {
  Data bytes(static_cast<std::size_t>(std::max(size, 0)));
  return fill_random(bytes).transform([&] { return std::move(bytes); });
}

bool equal_in_constant_time(Bytes left, Bytes right) {
  return left.size() == right.size() && CRYPTO_memcmp(left.data(), right.data(), left.size()) == 0;
}

const engine::BindingModule kDigests{
    "digests",
    {bind<find_digest>("find"), bind<restart>("restart"), bind<duplicate>("duplicate"),
     bind<update>("update"), bind<finish>("finish"), bind<sum_at_once>("sumAtOnce"),
     bind_task<digest>("crypto.digest"), bind_task<hmac>("crypto.hmac"),
     bind<algorithm_names>("algorithmNames"), bind_task<derive_key>("crypto.deriveKey"),
     bind<check_scrypt>("checkScrypt"), bind<fill_random>("fillRandom"),
     bind_task<random_bytes>("crypto.randomBytes"),
     bind<equal_in_constant_time>("equalInConstantTime")}};

}  // namespace
}  // namespace bucle::node::crypto
