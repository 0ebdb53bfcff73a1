#pragma once

#include <initializer_list>
#include <string_view>
#include <tuple>
#include <vector>

#include "engine/callback.h"
#include "engine/convert.h"
#include "engine/error.h"
#include "engine/resource.h"

// A binding is an ordinary C++ function that lib/ can call:
//
//   Result<double> advance(Realm& realm, std::int32_t ms);
//   const BindingModule kClock{"clock", {bind<advance>("advance")}};
//
// Arguments and results pass through `Convert`; a wrong argument is a TypeError. `Realm&` may come
// first. A failed `Result` throws its error, and an empty `MaybeLocal` lets an exception through.
namespace bucle::engine {

struct Binding {
  const char* name;
  v8::FunctionCallback callback;
};

// Registers itself, so define it at namespace scope. lib/ gets it with `binding(name)`.
class BindingModule {
 public:
  BindingModule(std::string_view name, std::initializer_list<Binding> bindings);
};

// A new object with the module's functions, or `undefined` if there is no such module.
Value instantiate_bindings(Realm& realm, std::string_view name);
// Every binding's address in a fixed order, ending in zero, as snapshots need.
const std::intptr_t* external_references();

namespace detail {

using CallInfo = v8::FunctionCallbackInfo<v8::Value>;

template <typename Parameter>
inline constexpr bool kIsResource = std::derived_from<std::remove_cvref_t<Parameter>, Resource>;

template <typename Parameter>
using Stored = std::conditional_t<kIsResource<Parameter>, std::remove_cvref_t<Parameter>*,
                                  std::remove_cvref_t<Parameter>>;

template <typename T>
inline constexpr bool kIsCallback =
    std::same_as<T, Callback> || std::same_as<T, std::optional<Callback>>;

template <typename Parameter>
decltype(auto) pass(std::optional<Stored<Parameter>>& stored) {
  if constexpr (kIsResource<Parameter>) {
    return **stored;
  } else {
    return std::move(*stored);
  }
}

void refuse_argument(v8::Isolate* isolate, int index);

template <typename T>
void answer(Realm& realm, const CallInfo& info, T value) {
  if constexpr (std::same_as<T, bool> || std::same_as<T, std::int32_t> ||
                std::same_as<T, std::uint32_t> || std::same_as<T, double>) {
    info.GetReturnValue().Set(value);
  } else if constexpr (requires { value.ToLocalChecked(); }) {
    if (!value.IsEmpty()) info.GetReturnValue().Set(value.ToLocalChecked());
  } else if constexpr (requires { value.error(); }) {
    if (!value) return throw_error(realm.isolate(), value.error());
    if constexpr (!std::is_void_v<typename T::value_type>) answer(realm, info, *std::move(value));
  } else {
    info.GetReturnValue().Set(to_js(realm, std::move(value)));
  }
}

template <typename... Parameters, typename Function, std::size_t... Index>
void invoke(const CallInfo& info, Function function, std::index_sequence<Index...>) {
  Realm& realm = *Realm::current();
  std::tuple<std::optional<Stored<Parameters>>...> args{
      Convert<Stored<Parameters>>::from(realm, info[Index])...};
  int wrong = 0;
  if (!((std::get<Index>(args).has_value() && ++wrong) && ...)) {
    return refuse_argument(realm.isolate(), wrong);
  }
  const auto call = [&] { return function(realm, pass<Parameters>(std::get<Index>(args))...); };
  if constexpr (std::is_void_v<decltype(call())>) {
    call();
  } else {
    answer(realm, info, call());
  }
  if constexpr ((kIsCallback<Stored<Parameters>> || ...)) {
    if (realm.watches_callbacks) Callback::announce_watched(realm);
  }
}

template <auto Function, typename R, typename... Parameters>
void dispatch(const CallInfo& info, R (*)(Realm&, Parameters...)) {
  invoke<Parameters...>(
      info,
      [](Realm& realm, auto&&... args) {
        return Function(realm, std::forward<decltype(args)>(args)...);
      },
      std::index_sequence_for<Parameters...>{});
}

template <auto Function, typename R, typename... Parameters>
void dispatch(const CallInfo& info, R (*)(Parameters...)) {
  invoke<Parameters...>(
      info, [](Realm&, auto&&... args) { return Function(std::forward<decltype(args)>(args)...); },
      std::index_sequence_for<Parameters...>{});
}

}  // namespace detail

template <auto Function>
Binding bind(const char* name) {
  return {name, [](const detail::CallInfo& info) { detail::dispatch<Function>(info, Function); }};
}

// Not for lib/: a function that V8 itself calls, such as an interceptor, so that snapshots know it.
template <typename Function>
Binding refer(Function* function) {
  return {nullptr, reinterpret_cast<v8::FunctionCallback>(reinterpret_cast<void (*)()>(function))};
}

}  // namespace bucle::engine
