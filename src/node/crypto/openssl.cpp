#include "node/crypto/openssl.h"

#include <openssl/err.h>

#include <algorithm>
#include <cstring>

#include "protocol/openssl.h"

namespace bucle::node::crypto {
namespace {

// Node names only these libraries in an error's code.
std::string_view code_prefix(unsigned long error) {
  switch (ERR_GET_LIB(error)) {
#define BUCLE_LIBRARY(name) \
  case ERR_LIB_##name:      \
    return #name "_";
    BUCLE_LIBRARY(ASN1)
    BUCLE_LIBRARY(BN)
    BUCLE_LIBRARY(CRYPTO)
    BUCLE_LIBRARY(DH)
    BUCLE_LIBRARY(DSA)
    BUCLE_LIBRARY(EC)
    BUCLE_LIBRARY(EVP)
    BUCLE_LIBRARY(PEM)
    BUCLE_LIBRARY(RSA)
    BUCLE_LIBRARY(X509)
#undef BUCLE_LIBRARY
    default:
      return "";
  }
}

Data copy_of(const void* start, std::size_t size) {
  const auto* bytes = static_cast<const std::uint8_t*>(start);
  return Data(bytes, bytes + size);  // NOLINT(modernize-return-braced-init-list)
}

// V8's words and OpenSSL's numbers are both in the machine's order.
static_assert(std::endian::native == std::endian::little);

Data bytes_of_bigint(Local<v8::BigInt> number) {
  int sign = 0;
  int count = number->WordCount();
  std::vector<std::uint64_t> words(static_cast<std::size_t>(std::max(count, 1)));
  number->ToWordsArray(&sign, &count, words.data());
  return copy_of(words.data(), std::span{words}.size_bytes());
}

Value bigint_of(Realm& realm, const OSSL_PARAM& param) {
  std::vector<std::uint64_t> words((param.data_size / sizeof(std::uint64_t)) + 1);
  std::memcpy(words.data(), param.data, param.data_size);
  return v8::BigInt::NewFromWords(realm.context(), 0, static_cast<int>(words.size()), words.data())
      .ToLocalChecked();
}

}  // namespace

Ref<BIO> reader_of(const Data& data) { return own(BIO_new_mem_buf(data.start(), data.length())); }

Data contents_of(BIO* memory) {
  char* start = nullptr;
  const long size = BIO_get_mem_data(memory, &start);
  return copy_of(start, static_cast<std::size_t>(size));
}

std::optional<Params> Params::from(Realm& realm, Value object) {
  Local<v8::Array> names;
  const Local<v8::Context> context = realm.context();
  if (!object->IsObject()) return {};
  if (!object.As<v8::Object>()->GetOwnPropertyNames(context).ToLocal(&names)) return {};
  Params params;
  for (std::uint32_t index = 0; index < names->Length(); ++index) {
    Value name;
    Value value;
    if (!names->Get(context, index).ToLocal(&name) || !name->IsString()) return {};
    if (!object.As<v8::Object>()->Get(context, name).ToLocal(&value)) return {};
    if (value->IsUndefined()) continue;
    Entry entry{engine::to_utf8(realm.isolate(), name.As<v8::String>())};
    if (const auto text = engine::Convert<std::string>::from(realm, value)) {
      entry.type = OSSL_PARAM_UTF8_STRING;
      entry.value = copy_of(text->data(), text->size());
    } else if (const auto number = engine::Convert<std::int64_t>::from(realm, value)) {
      entry.type = OSSL_PARAM_INTEGER;
      entry.value = copy_of(&*number, sizeof *number);
    } else if (value->IsBigInt()) {
      entry.type = OSSL_PARAM_UNSIGNED_INTEGER;
      entry.value = bytes_of_bigint(value.As<v8::BigInt>());
    } else if (auto bytes = engine::Convert<Data>::from(realm, value)) {
      entry.type = OSSL_PARAM_OCTET_STRING;
      entry.value = *std::move(bytes);
    } else {
      return {};
    }
    entry.value.push_back(0);
    params.entries_.push_back(std::move(entry));
  }
  return params;
}

engine::Record Params::describe(Realm& realm, const OSSL_PARAM* list) {
  engine::Record record{realm};
  for (; list != nullptr && list->key != nullptr; ++list) {
    if (std::int64_t number = 0; list->data_type == OSSL_PARAM_INTEGER) {
      OSSL_PARAM_get_int64(list, &number);
      record.set(list->key, number);
    } else if (list->data_type == OSSL_PARAM_UNSIGNED_INTEGER) {
      record.set(list->key, bigint_of(realm, *list));
    } else if (list->data_type == OSSL_PARAM_UTF8_STRING) {
      record.set(list->key, static_cast<const char*>(list->data));
    } else if (list->data_type == OSSL_PARAM_OCTET_STRING) {
      record.set(list->key, copy_of(list->data, list->data_size));
    }
  }
  return record;
}

OSSL_PARAM* Params::list() const {
  list_.clear();
  for (const auto& [name, type, value] : entries_) {
    list_.push_back({name.c_str(), type, const_cast<std::uint8_t*>(value.data()), value.size() - 1,
                     OSSL_PARAM_UNMODIFIED});
  }
  list_.push_back(OSSL_PARAM_construct_end());
  return list_.data();
}

std::unexpected<Failure> failed(std::string_view otherwise) {
  const std::string prefix{code_prefix(ERR_peek_error())};
  const auto [message, library, reason] = protocol::take_openssl_error(otherwise);
  std::string code = reason.empty() ? "ERR_CRYPTO_OPERATION_FAILED" : "ERR_OSSL_" + prefix + reason;
  for (char& letter : code) letter = letter == ' ' ? '_' : static_cast<char>(std::toupper(letter));
  return std::unexpected{Failure{{engine::Error::kError, code, message}, library, reason}};
}

Value make_error(Realm& realm, const Failure& failure) {
  const Value error = engine::make_error(realm.isolate(), failure.error);
  if (failure.reason.empty()) return error;
  for (const auto& [name, text] :
       {std::pair{"library", failure.library}, std::pair{"reason", failure.reason}}) {
    std::ignore = error.As<v8::Object>()->CreateDataProperty(
        realm.context(), engine::new_string(realm.isolate(), name), to_js(realm, text));
  }
  return error;
}

void throw_error(v8::Isolate* isolate, const Failure& failure) {
  isolate->ThrowException(make_error(*Realm::current(), failure));
}

bool quietly(bool answer) {
  ERR_clear_error();
  return answer;
}

}  // namespace bucle::node::crypto
