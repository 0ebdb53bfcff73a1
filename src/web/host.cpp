#include "web/host.h"

#include <strings.h>
#include <unistd.h>

#include "engine/binding.h"
#include "engine/output.h"
#include "engine/thread.h"

namespace bucle::web {
namespace {

using engine::Realm;

constinit thread_local loop::WebLoop* web_loop = nullptr;

// lib/ reports the page's own errors, so whatever gets here is a fault of the host.
void call(Realm& realm, std::string_view module, std::string_view function,
          std::initializer_list<Value> args = {}) {
  if (realm.stopping()) return;
  const v8::HandleScope scope{realm.isolate()};
  const v8::TryCatch caught{realm.isolate()};
  if (!realm.call(module, function, args).IsEmpty() || realm.stopping()) return;
  const Value error = caught.StackTrace(realm.context()).FromMaybe(caught.Exception());
  const v8::String::Utf8Value text{realm.isolate(), error};
  engine::write_fully(STDERR_FILENO, "bucle: " + std::string{*text ? *text : "error"} + "\n");
  realm.stop(1);
}

void exit_with(Realm& realm, int code) { realm.stop(code); }

std::optional<Value> file_of(Local<v8::Function> function) {
  const Value name = function->GetScriptOrigin().ResourceName();
  return name.IsEmpty() ? std::nullopt : std::optional{name};
}

const engine::BindingModule kPage{
    "page", {engine::bind<exit_with>("exit"), engine::bind<file_of>("fileOf")}};

}  // namespace

loop::WebLoop& current_loop() { return *web_loop; }

bool is_wanted(const engine::Launch& launch) {
  if (const auto host = launch.option("--host")) return host == "browser";
  if (launch.args.empty() || launch.option("--eval") || launch.option("--print")) return false;
  const std::string& file = launch.args.front();
  const char* extension = file.c_str() + std::min(file.rfind('.'), file.size());
  return strcasecmp(extension, ".html") == 0 || strcasecmp(extension, ".htm") == 0;
}

int run_thread(Realm& realm, loop::WebLoop& loop, std::string_view entry, std::string_view name,
               std::initializer_list<Value> args) {
  web_loop = &loop;
  loop.stop_at(realm.session().launch.limit);
  realm.attach_tools(name);
  if (loop::Observer* observer = loop.observer()) {
    observer->began(loop::StepKind::kScript, loop::kNoCause);
  }
  call(realm, entry, "start", args);
  while (!realm.stopping()) {
    call(realm, "web/loop/run", "runLoop");
    if (loop.reached_limit()) {
      realm.stop(engine::kExitAtLimit);
    } else if (realm.isolate()->HasPendingBackgroundTasks()) {
      // WebAssembly compiles on V8's threads and reports back with a task.
      realm.port().poll(loop::milliseconds{1});
    } else {
      call(realm, entry, "finish");
    }
  }
  engine::finish_threads(realm);
  realm.detach_tools();
  return realm.stop_code();
}

int run(engine::Session& session) {
  // Never torn down: the process ends next.
  struct MainThread {
    io::Seat seat;
    loop::WebLoop loop{seat.seams()};
  };
  static auto* const thread = new MainThread{session.world.add_thread()};
  // Each minor collection visits the whole snapshot's roots, which are many, so it should be rare.
  constexpr std::size_t kYoungGeneration = std::size_t{48} << 20;
  v8::ResourceConstraints constraints = Realm::default_constraints();
  constraints.set_initial_young_generation_size_in_bytes(kYoungGeneration);
  static auto* const realm = new Realm{engine::Image::of_host("web"), session, thread->loop,
                                       *thread->seat.port, constraints};
  const std::vector<std::string>& args = session.launch.args;
  const v8::HandleScope scope{realm->isolate()};
  return run_thread(*realm, thread->loop, "web/page", "main",
                    {engine::to_js(*realm, args.empty() ? std::string{} : args.front())});
}

}  // namespace bucle::web
