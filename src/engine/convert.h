#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/realm.h"
#include "engine/v8.h"

// Values between C++ and JavaScript. `Convert<T>::from` refuses a value of the wrong type and
// never coerces, so it runs no program code; only reading an array's elements can.
namespace bucle::engine {

// The contents of a typed array, DataView or ArrayBuffer. Valid until JavaScript next runs.
using Bytes = std::span<std::uint8_t>;

// Empty text if it is longer than V8 allows; check first where that can happen.
Local<v8::String> new_string(v8::Isolate* isolate, std::string_view utf8);
std::string to_utf8(v8::Isolate* isolate, Local<v8::String> text);
std::optional<Bytes> bytes_of(Value value);
// A Uint8Array that holds a copy. lib/ turns it into a Buffer where one is wanted.
Local<v8::Uint8Array> copy_to_js(v8::Isolate* isolate, std::span<const std::uint8_t> bytes);

template <typename T>
struct Convert;

template <typename T>
Value to_js(Realm& realm, T&& value) {
  if constexpr (std::convertible_to<T, std::string_view>) {
    return new_string(realm.isolate(), value);
  } else {
    return Convert<std::remove_cvref_t<T>>::to(realm, std::forward<T>(value));
  }
}

// An array of values of any types.
template <typename... Items>
Local<v8::Array> make_array(Realm& realm, Items&&... items) {
  Value values[] = {to_js(realm, std::forward<Items>(items))...};
  return v8::Array::New(realm.isolate(), values, sizeof...(items));
}

// Builds a plain object: `Record{realm}.set("port", 80).set("host", name)`.
class Record {
 public:
  explicit Record(Realm& realm) : realm_{realm}, object_{v8::Object::New(realm.isolate())} {}

  template <typename T>
  Record& set(std::string_view key, T&& value) {
    std::ignore = object_->CreateDataProperty(realm_.context(), new_string(realm_.isolate(), key),
                                              to_js(realm_, std::forward<T>(value)));
    return *this;
  }
  Local<v8::Object> object() const { return object_; }

 private:
  Realm& realm_;
  Local<v8::Object> object_;
};

template <>
struct Convert<Record> {
  static Value to(Realm&, const Record& record) { return record.object(); }
};

template <>
struct Convert<bool> {
  static std::optional<bool> from(Realm& realm, Value value) {
    // The comparisons are inline, and the conversion is a call into V8.
    if (value == v8::False(realm.isolate())) return false;
    return value == v8::True(realm.isolate()) || value->BooleanValue(realm.isolate());
  }
  static Value to(Realm& realm, bool value) { return v8::Boolean::New(realm.isolate(), value); }
};

template <>
struct Convert<double> {
  static std::optional<double> from(Realm&, Value value) {
    if (!value->IsNumber()) return {};
    return value.As<v8::Number>()->Value();
  }
  static Value to(Realm& realm, double value) { return v8::Number::New(realm.isolate(), value); }
};

// A number that fits `T`, without its fraction.
template <std::integral T>
struct Convert<T> {
  static std::optional<T> from(Realm&, Value value) {
    using Internals = v8::internal::Internals;
    // Small integers are read in place, since V8's own accessors are calls into the library.
    const auto word = v8::internal::ValueHelper::ValueAsAddress(*value);
    if (!Internals::HasHeapObjectTag(word)) {
      const int small = Internals::SmiValue(word);
      if (!std::in_range<T>(small)) return {};
      return static_cast<T>(small);
    }
    if (!value->IsNumber()) return {};
    const double number = value.As<v8::Number>()->Value();
    const bool fits = number >= static_cast<double>(std::numeric_limits<T>::min()) &&
                      number < static_cast<double>(std::numeric_limits<T>::max()) + 1;
    if (!fits) return {};
    return static_cast<T>(number);
  }
  static Value to(Realm& realm, T value) {
    return v8::Number::New(realm.isolate(), static_cast<double>(value));
  }
};

template <>
struct Convert<std::string> {
  static std::optional<std::string> from(Realm& realm, Value value) {
    if (!value->IsString()) return {};
    return to_utf8(realm.isolate(), value.As<v8::String>());
  }
};

template <>
struct Convert<Bytes> {
  static std::optional<Bytes> from(Realm&, Value value) { return bytes_of(value); }
};

template <typename T>
bool holds(Value value) {
  if constexpr (std::same_as<T, v8::String>) return value->IsString();
  if constexpr (std::same_as<T, v8::Object>) return value->IsObject();
  if constexpr (std::same_as<T, v8::Function>) return value->IsFunction();
  if constexpr (std::same_as<T, v8::Array>) return value->IsArray();
  if constexpr (std::same_as<T, v8::Promise>) return value->IsPromise();
  if constexpr (std::same_as<T, v8::BigInt>) return value->IsBigInt();
  if constexpr (std::same_as<T, v8::ArrayBuffer>) return value->IsArrayBuffer();
  if constexpr (std::same_as<T, v8::SharedArrayBuffer>) return value->IsSharedArrayBuffer();
  if constexpr (std::same_as<T, v8::ArrayBufferView>) return value->IsArrayBufferView();
  if constexpr (std::same_as<T, v8::Uint8Array>) return value->IsUint8Array();
  if constexpr (std::same_as<T, v8::Int32Array>) return value->IsInt32Array();
  if constexpr (std::same_as<T, v8::Float64Array>) return value->IsFloat64Array();
  return std::same_as<T, v8::Value>;
}

template <typename T>
struct Convert<Local<T>> {
  static std::optional<Local<T>> from(Realm&, Value value) {
    if (!holds<T>(value)) return {};
    return value.template As<T>();
  }
  static Value to(Realm&, Local<T> value) { return value; }
};

// Absent is `undefined`; `null` is accepted too.
template <typename T>
struct Convert<std::optional<T>> {
  static std::optional<std::optional<T>> from(Realm& realm, Value value) {
    if (value->IsNullOrUndefined()) return std::optional<T>{};
    std::optional<T> present = Convert<T>::from(realm, value);
    if (!present) return std::nullopt;
    return {std::move(present)};
  }
  static Value to(Realm& realm, std::optional<T> value) {
    if (!value) return v8::Undefined(realm.isolate());
    return to_js(realm, *std::move(value));
  }
};

template <typename T>
struct Convert<std::vector<T>> {
  static std::optional<std::vector<T>> from(Realm& realm, Value value) {
    if (!value->IsArray()) return {};
    std::vector<T> items;
    for (std::uint32_t index = 0; index < value.As<v8::Array>()->Length(); ++index) {
      Value element;
      if (!value.As<v8::Array>()->Get(realm.context(), index).ToLocal(&element)) return {};
      std::optional<T> item = Convert<T>::from(realm, element);
      if (!item) return {};
      items.push_back(*std::move(item));
    }
    return items;
  }
  static Value to(Realm& realm, const std::vector<T>& items) {
    v8::LocalVector<v8::Value> values{realm.isolate()};
    values.reserve(items.size());
    for (const T& item : items) values.push_back(to_js(realm, item));
    return v8::Array::New(realm.isolate(), values.data(), values.size());
  }
};

}  // namespace bucle::engine
