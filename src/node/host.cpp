#include "node/host.h"

#include <unistd.h>

#include "engine/binding.h"
#include "engine/origin.h"
#include "engine/output.h"
#include "engine/thread.h"
#include "node/steps.h"

namespace bucle::node {
namespace {

using engine::Realm;

constexpr std::string_view kLifecycle = "internal/process/lifecycle";
// Node's exit code when the handling of an uncaught error itself throws.
constexpr int kExitHandlerFailed = 7;

// Calls into lib/, and hands what that throws to the program's handlers. True if nothing threw.
bool guarded(Realm& realm, std::string_view module, std::string_view function) {
  if (realm.stopping()) return true;
  const v8::HandleScope scope{realm.isolate()};
  const v8::TryCatch caught{realm.isolate()};
  if (!realm.call(module, function).IsEmpty() || realm.stopping()) return true;

  const v8::TryCatch nested{realm.isolate()};
  if (realm
          .call(kLifecycle, "onThrow",
                {caught.Exception(), engine::describe_site(realm, caught.Message())})
          .IsEmpty()) {
    // The program has broken what lib/ needs for a report. The engine's own text needs nothing.
    if (!realm.stopping() && !caught.Message().IsEmpty()) {
      engine::write_fully(STDERR_FILENO,
                          engine::to_utf8(realm.isolate(), caught.Message()->Get()) + '\n');
    }
    realm.stop(kExitHandlerFailed);
  }
  return false;
}

void spin(Realm& realm, bool after_throw) {
  while (!guarded(realm, "internal/loop/run", after_throw ? "resumeLoop" : "runLoop")) {
    after_throw = true;
  }
}

// WebAssembly compiles on V8's threads and reports back with a task, so it holds the loop.
bool await_engine(Realm& realm, loop::NodeLoop& loop) {
  const bool compiling = realm.isolate()->HasPendingBackgroundTasks();
  if (!realm.port().poll(compiling ? loop::milliseconds{1} : loop::Duration::zero())) {
    return compiling;
  }
  loop.post({[] {}}, loop::Delivery::kPending);
  return true;
}

}  // namespace

int run_thread(Realm& realm, loop::NodeLoop& loop, std::string_view entry, std::string_view name) {
  realm.state<Steps>().loop = &loop;
  loop.stop_at(realm.session().launch.limit);
  realm.attach_tools(name);
  if (loop::Observer* observer = loop.observer()) {
    observer->began(loop::StepKind::kScript, loop::kNoCause);
  }
  // The entry is the one callback whose queues drain at once even after it has thrown.
  guarded(realm, entry, "start");
  for (bool threw = false; !realm.stopping();) {
    spin(realm, std::exchange(threw, false));
    if (loop.reached_limit() && loop.alive()) realm.stop(engine::kExitAtLimit);
    if (realm.isolate()->HasPendingBackgroundTasks() && await_engine(realm, loop)) continue;
    threw = !guarded(realm, kLifecycle, "emitBeforeExit");
    if (!threw && !loop.alive()) guarded(realm, kLifecycle, "exitNaturally");
  }
  if (engine::finish_threads(realm)) {
    const v8::HandleScope scope{realm.isolate()};
    const v8::TryCatch ignored{realm.isolate()};
    std::ignore = realm.call("internal/worker/worker", "flushWorkers");
  }
  realm.detach_tools();
  return realm.stop_code();
}

int run(engine::Session& session, const std::string& host) {
  // Never torn down: the process ends next, and must not wait for a job that is still blocked.
  struct MainThread {
    io::Seat seat;
    loop::NodeLoop loop{seat.seams()};
  };
  static auto* const thread = new MainThread{session.world.add_thread()};
  static auto* const realm =
      new Realm{engine::Image::of_host(host), session, thread->loop, *thread->seat.port};
  return run_thread(*realm, thread->loop, "hosts/" + host, "main");
}

}  // namespace bucle::node
