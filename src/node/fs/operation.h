#pragma once

#include <uv.h>

#include <algorithm>
#include <expected>
#include <tuple>

#include "engine/binding.h"
#include "node/fs/values.h"
#include "node/fs/work.h"

// An operation is a blocking function of the types in values.h. `operation<unlink, "fs.unlink">()`
// binds it as `unlink(done, path)`, where `done` is a callback or `undefined`.
namespace bucle::node::fs {

// The error is a negative errno. An operation that yields a count returns a plain number instead.
template <typename T>
using Outcome = std::expected<T, int>;

// One of libuv's file functions, called with no loop so that it runs on this thread.
class SystemCall {
 public:
  template <typename Function, typename... Args>
  explicit SystemCall(Function function, Args... args) {
    const int status = function(nullptr, &request_, args..., nullptr);
    result_ = status < 0 ? status : static_cast<int>(request_.result);
  }
  ~SystemCall() { uv_fs_req_cleanup(&request_); }
  SystemCall(const SystemCall&) = delete;
  SystemCall& operator=(const SystemCall&) = delete;

  int result() const { return result_; }
  bool failed() const { return result_ < 0; }
  std::unexpected<int> error() const { return std::unexpected{result_}; }
  uv_fs_t* operator->() { return &request_; }
  uv_fs_t* request() { return &request_; }

 private:
  uv_fs_t request_{};
  int result_;
};

template <typename Function, typename... Args>
int call(Function function, Args... args) {
  return SystemCall{function, args...}.result();
}

// Each tells the port of what an operation with these arguments is about to change.
void declare_change(io::Port& port, const Path& path, OpenFlags flags);
void declare_change(io::Port& port, ChangedDescriptor descriptor);

namespace detail {

template <std::size_t Size>
struct Label {
  constexpr Label(const char (&literal)[Size]) { std::copy_n(literal, Size, text); }
  char text[Size]{};
};

template <typename... Args>
void declare_changes(io::Port& port, const std::tuple<Args...>& args) {
  if constexpr ((std::same_as<Args, OpenFlags> || ...)) {
    declare_change(port, std::get<Path>(args), std::get<OpenFlags>(args));
  }
  const auto declare = [&port]<typename T>([[maybe_unused]] const T& arg) {
    if constexpr (std::same_as<T, ChangedPath>) port.will_write(arg.text);
    if constexpr (std::same_as<T, ChangedDescriptor>) declare_change(port, arg);
  };
  std::apply([&](const Args&... each) { (declare(each), ...); }, args);
}

template <auto Function, Label kLabel, typename = decltype(Function)>
class Operation;

template <auto Function, Label kLabel, typename Result, typename... Parameters>
class Operation<Function, kLabel, Result (*)(Parameters...)> final : public Work {
 public:
  static Value start(engine::Realm& realm, std::optional<engine::Callback> done,
                     std::remove_cvref_t<Parameters>... args) {
    auto work = std::make_unique<Operation>();
    work->args_ = {std::move(args)...};
    declare_changes(realm.port(), work->args_);
    return Work::perform(realm, std::move(work), std::move(done));
  }

  bool step() override {
    result_ = std::apply(Function, args_);
    return true;
  }

  std::string_view label(bool) const override { return kLabel.text; }

  Value result(engine::Realm& realm) override {
    if constexpr (std::is_arithmetic_v<Result>) {
      return engine::to_js(realm, result_);
    } else {
      return result_ ? engine::to_js(realm, *std::move(result_))
                     : engine::to_js(realm, result_.error());
    }
  }

 private:
  std::tuple<std::remove_cvref_t<Parameters>...> args_;
  Result result_{};
};

}  // namespace detail

template <auto Function, detail::Label kLabel>
engine::Binding operation() {
  return engine::bind<detail::Operation<Function, kLabel>::start>(kLabel.text + sizeof "fs." - 1);
}

}  // namespace bucle::node::fs
