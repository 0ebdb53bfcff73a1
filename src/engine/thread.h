#pragma once

#include <functional>

#include "engine/callback.h"
#include "engine/channel.h"
#include "engine/error.h"
#include "engine/resource.h"

namespace bucle::engine {

// What a host must say to have a realm run on a thread of its own.
struct ThreadPlan {
  const Image& image;
  Launch launch;
  std::unique_ptr<loop::Loop> (*make_loop)(loop::Seams seams);
  // The thread's program, which returns its exit code. Like any realm's, it attaches the tools
  // first, and ends with `finish_threads` and `detach_tools`.
  std::move_only_function<int(Realm&)> run;
  // The new thread's lib/ gets this end from `connectParent` in lib/internal/threads/thread.ts.
  ChannelEnd end;
  v8::ResourceConstraints constraints = Realm::default_constraints();
  static constexpr std::size_t kUsualStackBytes = std::size_t{4} << 20;
  std::size_t stack_bytes = kUsualStackBytes;
};

// A running thread, as its parent holds it. It holds the parent's loop until it has exited.
class Thread final : public Resource {
 public:
  // Runs on the thread, perhaps in the middle of its JavaScript, so it must not call any.
  using Errand = std::move_only_function<std::string(Realm&)>;
  struct Shared;
  class Reporter;

  // `listener` is the `ThreadListener` of thread.ts. It hears of the exit after the messages of
  // every port that is older than the thread.
  static Result<std::unique_ptr<Thread>> start(Realm& parent, ThreadPlan plan, Callback listener);
  ~Thread() override;

  // Stops the thread's program, wherever it is, with exit code 1.
  void terminate();
  // The listener gets the answers in order, and none to those that the exit cut short.
  void ask(Errand errand);
  // Calls `visit` here, with the thread's realm kept from ending. False if it is not running.
  bool peek(const std::function<void(Realm&)>& visit);
  loop::KeepAlive& keep_alive();

 private:
  std::shared_ptr<Shared> shared_;
  std::shared_ptr<Reporter> reporter_;
};

// Call once the realm's program has stopped. Terminates the threads that it started and waits
// until their tools have detached. JavaScript can run again afterwards. True if there were any.
bool finish_threads(Realm& realm);

}  // namespace bucle::engine
