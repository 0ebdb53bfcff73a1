// Starts a web worker: a realm from the page's image, with a browser loop of its own.
#include "engine/binding.h"
#include "engine/message_port.h"
#include "engine/thread.h"
#include "web/host.h"

namespace bucle::web {
namespace {

using engine::Realm;

// `name` is for tools. `settings` is JSON for the `start` function of lib/web/workers/scope.ts.
engine::Result<std::unique_ptr<engine::Thread>> start(Realm& parent, std::string name,
                                                      std::string settings, engine::PortHandle& end,
                                                      engine::Callback listener) {
  auto run = [name = std::move(name), settings = std::move(settings)](Realm& realm) {
    const v8::HandleScope scope{realm.isolate()};
    return run_thread(realm, static_cast<loop::WebLoop&>(realm.loop()), "web/workers/scope", name,
                      {engine::to_js(realm, settings)});
  };
  auto make_loop = [](loop::Seams seams) -> std::unique_ptr<loop::Loop> {
    return std::make_unique<loop::WebLoop>(seams);
  };
  return engine::Thread::start(parent,
                               {.image = parent.image(),
                                .launch = parent.session().launch,
                                .make_loop = make_loop,
                                .run = std::move(run),
                                .end = end.release()},
                               std::move(listener));
}

const engine::BindingModule kWebWorkers{"webWorkers", {engine::bind<start>("start")}};

}  // namespace
}  // namespace bucle::web
