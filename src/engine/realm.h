#pragma once

#include <atomic>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "engine/image.h"
#include "engine/session.h"
#include "engine/v8.h"
#include "io/port.h"
#include "loop/loop.h"

namespace bucle::engine {

class Resource;

// One thread's JavaScript: an isolate and its main context, with the loop and port beneath them.
// The isolate stays entered on the thread that made the realm, until it is destroyed there.
class Realm {
 public:
  // Starts from the image's snapshot, or from nothing if it has none. Attaches `port` to `loop`.
  // `isolate`, if given, is a snapshot creator's and stays its own.
  Realm(const Image& image, Session& session, loop::Loop& loop, io::Port& port,
        const v8::ResourceConstraints& constraints = default_constraints(),
        v8::Isolate* isolate = nullptr);
  // Frees every resource, then closes the port and frees the isolate.
  ~Realm();
  Realm(const Realm&) = delete;
  Realm& operator=(const Realm&) = delete;

  static v8::ResourceConstraints default_constraints();
  static Realm* current() { return current_; }

  v8::Isolate* isolate() const { return isolate_; }
  Local<v8::Context> context() const { return context_.Get(isolate_); }
  const Image& image() const { return image_; }
  Session& session() const { return session_; }
  loop::Loop& loop() const { return loop_; }
  io::Port& port() const { return port_; }

  // When the realm reached each stage of its start.
  struct Milestones {
    loop::Time begun, isolate_ready, context_ready, tools_attached;
  };
  const Milestones& milestones() const { return milestones_; }
  // Whether `async_hooks` must hear of each new `Callback`.
  bool watches_callbacks = false;

  // lib/boot.ts's function that loads a module of lib/ by its id, such as "internal/errors".
  Local<v8::Function> loader() const { return loader_.Get(isolate_); }
  // Calls a function that a module of lib/ exports.
  MaybeValue call(std::string_view module, std::string_view name,
                  std::initializer_list<Value> args = {});

  // Lets the session's tools in, and out again. A host calls these around the program.
  void attach_tools(std::string_view name);
  void detach_tools();

  // Waits for the jobs that have started, and frees every resource and all state.
  void release_resources();

  // Ends the program with `exit_code`, from any thread: JavaScript unwinds without running
  // `catch` or `finally`, and a sleeping loop wakes. The first call wins.
  void stop(int exit_code);
  bool stopping() const { return stop_code_.load(std::memory_order_relaxed) != kRunning; }
  int stop_code() const { return static_cast<int>(stop_code_.load()); }

  // This realm's one `T`, made on first use from `Realm&` or from nothing. It is where a binding
  // module keeps what it would otherwise keep in a global.
  template <typename T>
  T& state() {
    static const std::size_t index = next_state_index_++;
    if (index >= states_.size() || !states_[index]) {
      std::shared_ptr<T> made;
      if constexpr (std::is_constructible_v<T, Realm&>) {
        made = std::make_shared<T>(*this);
      } else {
        made = std::make_shared<T>();
      }
      states_.resize(std::max(states_.size(), index + 1));
      states_[index] = std::move(made);
    }
    return *static_cast<T*>(states_[index].get());
  }

 private:
  friend class Resource;
  static constexpr std::int64_t kRunning = INT64_MIN;
  static inline constinit thread_local Realm* current_ = nullptr;
  static inline std::atomic<std::size_t> next_state_index_ = 0;

  void boot();

  const Image& image_;
  Session& session_;
  loop::Loop& loop_;
  io::Port& port_;
  std::shared_ptr<io::Mailbox> mailbox_;
  v8::StartupData snapshot_{};
  bool owns_isolate_;
  v8::Isolate* isolate_;
  v8::Global<v8::Context> context_;
  v8::Global<v8::Function> loader_;
  std::vector<std::shared_ptr<void>> states_;
  Milestones milestones_{};
  Resource* resources_ = nullptr;
  std::atomic<std::int64_t> stop_code_ = kRunning;
};

}  // namespace bucle::engine
