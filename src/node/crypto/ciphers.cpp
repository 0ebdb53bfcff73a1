// Symmetric ciphers. lib/ knows the rules of each mode; OpenSSL refuses what breaks them.
#include <openssl/objects.h>

#include <climits>

#include "node/crypto/openssl.h"

namespace bucle::node::crypto {
namespace {

using Context = Ref<EVP_CIPHER_CTX>;

// A context with no key yet.
Context new_context(const std::string& name, bool encrypts) {
  const EVP_CIPHER* known = EVP_get_cipherbyname(name.c_str());
  const Ref<EVP_CIPHER> cipher{
      EVP_CIPHER_fetch(nullptr, known != nullptr ? EVP_CIPHER_get0_name(known) : name.c_str(),
                       nullptr),
      EVP_CIPHER_free};
  const Context context{EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free};
  const bool ready =
      cipher != nullptr && !name.contains('\0') &&
      EVP_CipherInit_ex2(context, cipher, nullptr, nullptr, encrypts ? 1 : 0, nullptr) == 1;
  return quietly(ready) ? context : Context{};
}

std::optional<engine::Record> describe(Realm& realm, const std::string& name) {
  const Context context = new_context(name, true);
  if (!context) return {};
  const EVP_CIPHER* cipher = EVP_CIPHER_CTX_get0_cipher(context);
  const int nid = EVP_CIPHER_get_nid(cipher);
  return engine::Record{realm}
      .set("mode", EVP_CIPHER_get_mode(cipher))
      .set("name", nid != NID_undef ? OBJ_nid2sn(nid) : EVP_CIPHER_get0_name(cipher))
      .set("nid", nid)
      .set("blockSize", EVP_CIPHER_get_block_size(cipher))
      .set("ivLength", EVP_CIPHER_get_iv_length(cipher))
      .set("keyLength", EVP_CIPHER_get_key_length(cipher))
      .set("isAead", (EVP_CIPHER_get_flags(cipher) & EVP_CIPH_FLAG_AEAD_CIPHER) != 0);
}

std::string name_of(std::int32_t nid) {
  const char* name = OBJ_nid2sn(nid);
  return quietly(name != nullptr) ? name : "";
}

// `tag_length` is for the modes that must know it from the start, and otherwise zero.
Outcome<Context> start(const std::string& name, bool encrypts, const Data& key, const Data& iv,
                       std::int32_t tag_length) {
  Context context = new_context(name, encrypts);
  const auto set = [&](int setting, int value) {
    return EVP_CIPHER_CTX_ctrl(context, setting, value, nullptr) == 1;
  };
  if (!context ||
      (EVP_CIPHER_CTX_get_iv_length(context) != iv.length() &&
       !set(EVP_CTRL_AEAD_SET_IVLEN, iv.length())) ||
      (tag_length != 0 && !set(EVP_CTRL_AEAD_SET_TAG, tag_length)) ||
      EVP_CIPHER_CTX_get_key_length(context) != key.length() ||
      EVP_CIPHER_CTX_get_iv_length(context) != iv.length() ||
      EVP_CipherInit_ex2(context, nullptr, key.start(), iv.empty() ? nullptr : iv.data(), -1,
                         nullptr) != 1) {
    return failed("Failed to initialize cipher");
  }
  return context;
}

bool configure(const Context& context, const Params& params) {
  return quietly(EVP_CIPHER_CTX_set_params(context, params.list()) == 1);
}

constexpr std::size_t kSlack = EVP_MAX_BLOCK_LENGTH;

// How much of `output` it filled, or -1. With no output, the input is only authenticated.
std::int32_t update(const Context& context, Bytes input, std::optional<Bytes> output) {
  if (input.size() > INT_MAX - kSlack || (output && output->size() < input.size() + kSlack))
    return -1;
  const EVP_CIPHER* cipher = EVP_CIPHER_CTX_get0_cipher(context);
  if (!output && (EVP_CIPHER_get_flags(cipher) & EVP_CIPH_FLAG_AEAD_CIPHER) == 0) return -1;
  // A null input would mean the end of the message.
  const std::uint8_t nothing = 0;
  int written = 0;
  const int status =
      EVP_CipherUpdate(context, output ? output->data() : nullptr, &written,
                       input.empty() ? &nothing : input.data(), static_cast<int>(input.size()));
  return quietly(status == 1) ? written : -1;
}

// CCM must know the size of the message before its associated data.
bool announce_size(const Context& context, std::int32_t size) {
  if (EVP_CIPHER_CTX_get_mode(context) != EVP_CIPH_CCM_MODE) return false;
  int written = 0;
  return quietly(EVP_CipherUpdate(context, nullptr, &written, nullptr, size) == 1);
}

Outcome<std::int32_t> finish(const Context& context, Bytes output) {
  int written = 0;
  if (output.size() < kSlack || EVP_CipherFinal_ex(context, output.data(), &written) != 1) {
    return failed("Unsupported state");
  }
  return written;
}

// The rest of the message at once. JavaScript leaves the context alone until this is done.
Outcome<Data> run_to_end(const Context& context, const Data& input) {
  Data output(input.size() + (2 * kSlack));
  const std::int32_t written =
      update(context, {const_cast<std::uint8_t*>(input.start()), input.size()}, Bytes{output});
  if (written < 0) return failed("Cipher job failed");
  return finish(context, Bytes{output}.subspan(static_cast<std::size_t>(written)))
      .transform([&](std::int32_t rest) {
        output.resize(static_cast<std::size_t>(written) + static_cast<std::size_t>(rest));
        return std::move(output);
      });
}

bool read_tag(const Context& context, Bytes tag) {
  return quietly(EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_GET_TAG, static_cast<int>(tag.size()),
                                     tag.data()) == 1);
}

const engine::BindingModule kCiphers{
    "ciphers",
    {bind<describe>("describe"), bind<name_of>("nameOf"), bind<start>("start"),
     bind<configure>("configure"), bind<update>("update"), bind<announce_size>("announceSize"),
     bind<finish>("finish"), bind_task<run_to_end>("crypto.cipher"), bind<read_tag>("readTag")}};

}  // namespace
}  // namespace bucle::node::crypto
