#include "node/environment.h"

#include <unistd.h>
#include <v8-template.h>

#include <cstring>
#include <ctime>

#include "engine/binding.h"

namespace bucle::node {

const std::shared_ptr<Variables>& Variables::of_process() {
  static const auto* const variables =
      new std::shared_ptr{std::make_shared<Variables>(std::nullopt)};
  return *variables;
}

std::optional<std::string> Variables::get(const std::string& name) {
  const std::scoped_lock lock{mutex_};
  if (own_) {
    const auto found = own_->find(name);
    return found != own_->end() ? std::optional{found->second} : std::nullopt;
  }
  const char* value = name.contains('\0') ? nullptr : std::getenv(name.c_str());
  return value != nullptr ? std::optional<std::string>{value} : std::nullopt;
}

void Variables::set(const std::string& name, const std::optional<std::string>& value) {
  const std::scoped_lock lock{mutex_};
  if (!own_) {
    value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str());
  } else if (!value) {
    own_->erase(name);
  } else if (!name.empty()) {
    (*own_)[name] = *value;
  }
}

std::vector<std::string> Variables::names() {
  const std::scoped_lock lock{mutex_};
  std::vector<std::string> names;
  if (own_) {
    for (const auto& [name, value] : *own_) names.push_back(name);
    return names;
  }
  for (char** entry = environ; *entry != nullptr; ++entry) {
    names.emplace_back(*entry, std::strcspn(*entry, "="));
  }
  return names;
}

Variables::Map Variables::copy() {
  Map copied;
  for (std::string& name : names()) {
    if (auto value = get(name)) copied.emplace(std::move(name), *std::move(value));
  }
  return copied;
}

namespace {

using engine::Realm;
using v8::Intercepted;
template <typename T>
using Info = v8::PropertyCallbackInfo<T>;
using Name = Local<v8::Name>;

Variables& variables() { return *Realm::current()->state<Environment>().variables; }

// A key is a name or, to V8, an index. A symbol names no variable.
std::optional<std::string> text_of(std::uint32_t index) { return std::to_string(index); }
std::optional<std::string> text_of(Name name) {
  return engine::Convert<std::string>::from(*Realm::current(), name);
}

template <typename Key>
std::optional<std::string> look_up(Key key) {
  const auto name = text_of(key);
  return name ? variables().get(*name) : std::nullopt;
}

void store(const std::string& name, const std::optional<std::string>& value) {
  variables().set(name, value);
  if (name != "TZ" || variables().are_private()) return;
  tzset();
  Realm::current()->isolate()->DateTimeConfigurationChangeNotification(
      v8::Isolate::TimeZoneDetection::kRedetect);
}

template <typename Key>
Intercepted on_get(Key key, const Info<v8::Value>& info) {
  const auto value = look_up(key);
  if (!value) return Intercepted::kNo;
  info.GetReturnValue().Set(engine::new_string(info.GetIsolate(), *value));
  return Intercepted::kYes;
}

template <typename Key>
Intercepted on_set(Key key, Value value, const Info<void>& info) {
  const auto name = text_of(key);
  Local<v8::String> text;
  if (!name) {
    engine::throw_error(info.GetIsolate(), {engine::Error::kTypeError, "",
                                            "Cannot convert a Symbol value to a string"});
  } else if (value->ToString(info.GetIsolate()->GetCurrentContext()).ToLocal(&text)) {
    store(*name, engine::to_utf8(info.GetIsolate(), text));
  }
  return Intercepted::kYes;
}

template <typename Key>
Intercepted on_query(Key key, const Info<v8::Integer>& info) {
  if (!look_up(key)) return Intercepted::kNo;
  info.GetReturnValue().Set(std::int32_t{v8::None});
  return Intercepted::kYes;
}

template <typename Key>
Intercepted on_delete(Key key, const Info<v8::Boolean>& info) {
  if (const auto name = text_of(key)) store(*name, std::nullopt);
  info.GetReturnValue().Set(true);
  return Intercepted::kYes;
}

void on_list(const Info<v8::Array>& info) {
  info.GetReturnValue().Set(to_js(*Realm::current(), variables().names()).As<v8::Array>());
}

template <typename Key>
Intercepted on_define(Key key, const v8::PropertyDescriptor& given, const Info<void>& info) {
  const bool is_ordinary = given.has_value() && given.has_writable() && given.writable() &&
                           given.has_enumerable() && given.enumerable() &&
                           given.has_configurable() && given.configurable();
  if (is_ordinary) return on_set(key, given.value(), info);
  engine::throw_error(info.GetIsolate(),
                      {engine::Error::kTypeError, "ERR_INVALID_OBJECT_DEFINE_PROPERTY",
                       given.has_get() || given.has_set()
                           ? "'process.env' does not accept an accessor(getter/setter) descriptor"
                           : "'process.env' only accepts a configurable, writable, and enumerable "
                             "data descriptor"});
  return Intercepted::kYes;
}

v8::MaybeLocal<v8::Object> create(Realm& realm) {
  using Index = std::uint32_t;
  const Local<v8::ObjectTemplate> shape = v8::ObjectTemplate::New(realm.isolate());
  shape->SetHandler(v8::NamedPropertyHandlerConfiguration{on_get<Name>, on_set<Name>,
                                                          on_query<Name>, on_delete<Name>, on_list,
                                                          on_define<Name>, nullptr});
  shape->SetHandler(v8::IndexedPropertyHandlerConfiguration{on_get<Index>, on_set<Index>,
                                                            on_query<Index>, on_delete<Index>,
                                                            nullptr, on_define<Index>, nullptr});
  return shape->NewInstance(realm.context());
}

using engine::refer;
const engine::BindingModule kEnvironment{
    "environment",
    {engine::bind<create>("create"), refer(on_list), refer(on_get<Name>), refer(on_set<Name>),
     refer(on_query<Name>), refer(on_delete<Name>), refer(on_define<Name>),
     refer(on_get<std::uint32_t>), refer(on_set<std::uint32_t>), refer(on_query<std::uint32_t>),
     refer(on_delete<std::uint32_t>), refer(on_define<std::uint32_t>)}};

}  // namespace
}  // namespace bucle::node
