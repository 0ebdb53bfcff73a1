#pragma once

#include <openssl/evp.h>

#include "engine/binding.h"

// OpenSSL's objects, parameters and errors as values that bindings take and return.
namespace bucle::node::crypto {

using engine::bind;
using engine::Bytes;
using engine::Realm;

// Bytes that C++ owns, so a job can use them whatever becomes of the buffer they were copied from.
struct Data : std::vector<std::uint8_t> {
  using vector::vector;
  // Never null, which OpenSSL would read as absent rather than empty.
  const std::uint8_t* start() const {
    return empty() ? reinterpret_cast<const std::uint8_t*>("") : data();
  }
  int length() const { return static_cast<int>(size()); }
};

// A share in one of OpenSSL's objects. JavaScript holds one as an opaque handle.
template <typename T>
class Ref {
 public:
  Ref() = default;
  template <typename Free>
  Ref(T* object, Free free) : shared_{object, free} {}
  // NOLINTNEXTLINE(google-explicit-constructor): it goes wherever the pointer does.
  operator T*() const { return shared_.get(); }

 private:
  std::shared_ptr<T> shared_;
};

using Key = Ref<EVP_PKEY>;
inline Key own(EVP_PKEY* key) { return {key, EVP_PKEY_free}; }
inline Ref<EVP_PKEY_CTX> own(EVP_PKEY_CTX* context) { return {context, EVP_PKEY_CTX_free}; }
inline Ref<EVP_MD_CTX> own(EVP_MD_CTX* context) { return {context, EVP_MD_CTX_free}; }
inline Ref<BIO> own(BIO* stream) { return {stream, BIO_free}; }
inline Ref<BIGNUM> own(BIGNUM* number) { return {number, BN_clear_free}; }

// `data` must outlive it.
Ref<BIO> reader_of(const Data& data);
Data contents_of(BIO* memory);

// An object's strings, numbers, bigints and bytes, under the names in OpenSSL's core_names.h.
class Params {
 public:
  static std::optional<Params> from(Realm& realm, Value object);
  // The reverse. Unsigned numbers become bigints.
  static engine::Record describe(Realm& realm, const OSSL_PARAM* list);
  // Valid until the next call.
  OSSL_PARAM* list() const;

 private:
  struct Entry {
    std::string name;
    unsigned type;
    Data value;  // With a zero after it, which text needs.
  };
  std::vector<Entry> entries_;
  mutable std::vector<OSSL_PARAM> list_;
};

struct Failure {
  engine::Error error;
  std::string library;
  std::string reason;
};
template <typename T = void>
using Outcome = std::expected<T, Failure>;

// The first error in this thread's queue, which is left empty. `otherwise` is for an empty queue.
std::unexpected<Failure> failed(std::string_view otherwise);
Value make_error(Realm& realm, const Failure& failure);
void throw_error(v8::Isolate* isolate, const Failure& failure);
// For an answer that is no failure, though OpenSSL may have queued an error on the way to it.
bool quietly(bool answer);

namespace detail {

template <auto Work, typename Signature = decltype(Work)>
struct Task;

template <auto Work, typename T, typename... Parameters>
struct Task<Work, Outcome<T> (*)(Parameters...)> {
  static Outcome<std::optional<T>> run(Realm& realm, std::optional<engine::Callback> done,
                                       std::remove_cvref_t<Parameters>... args) {
    if (!done)
      return Work(args...).transform([](T result) { return std::optional{std::move(result)}; });
    auto outcome = std::make_unique<Outcome<T>>();
    auto work = [outcome = outcome.get(), ... args = std::move(args)] { *outcome = Work(args...); };
    auto report = [&realm, outcome = std::move(outcome), done = *std::move(done)] {
      const v8::HandleScope scope{realm.isolate()};
      *outcome ? done(Value{v8::Null(realm.isolate())}, **outcome)
               : done(make_error(realm, outcome->error()));
    };
    realm.port().submit({label, std::move(work), std::move(report), "CryptoJob"});
    return std::nullopt;
  }
  static inline const char* label = nullptr;
};

}  // namespace detail

// Binds `Work` with a callback as an extra first argument. Given one it runs on the pool, and
// without one it returns its result. The label "crypto.NAME" is for tools, and NAME for lib/.
template <auto Work>
engine::Binding bind_task(const char* label) {
  detail::Task<Work>::label = label;
  return bind<detail::Task<Work>::run>(label + std::string_view{label}.find('.') + 1);
}

}  // namespace bucle::node::crypto

namespace bucle::engine {

template <>
struct Convert<node::crypto::Data> {
  static std::optional<node::crypto::Data> from(Realm&, Value value) {
    const std::optional<Bytes> bytes = bytes_of(value);
    // OpenSSL counts in `int`.
    if (!bytes || !std::in_range<int>(bytes->size())) return {};
    return node::crypto::Data(bytes->begin(), bytes->end());
  }
  static Value to(Realm& realm, const node::crypto::Data& data) {
    return copy_to_js(realm.isolate(), data);
  }
};

template <>
struct Convert<node::crypto::Params> {
  static constexpr auto from = node::crypto::Params::from;
};

template <typename T>
struct Convert<node::crypto::Ref<T>> {
  struct Holder : Resource {
    node::crypto::Ref<T> ref;
  };
  static std::optional<node::crypto::Ref<T>> from(Realm& realm, Value value) {
    return Convert<Holder*>::from(realm, value).transform([](Holder* held) { return held->ref; });
  }
  static Value to(Realm& realm, const node::crypto::Ref<T>& ref) {
    auto holder = std::make_unique<Holder>();
    holder->ref = ref;
    return to_js(realm, std::move(holder));
  }
};

}  // namespace bucle::engine
