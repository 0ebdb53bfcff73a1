// A window's page: a realm from the image's second context, with a browser loop of its own.
#include "engine/binding.h"
#include "engine/message_port.h"
#include "engine/thread.h"
#include "web/host.h"

namespace bucle::electron {
namespace {

using engine::Realm;

// `name` is for tools.
engine::Result<std::unique_ptr<engine::Thread>> start(Realm& parent, std::string name,
                                                      engine::PortHandle& end,
                                                      engine::Callback listener) {
  engine::Launch launch = parent.session().launch;
  launch.options.emplace_back("context", "1");
  // The main process keeps `--for`. A window that stopped by itself would seem to have crashed.
  launch.limit = loop::kNever;
  auto run = [name = std::move(name)](Realm& realm) {
    return web::run_thread(realm, static_cast<loop::WebLoop&>(realm.loop()), "electron/window/life",
                           name);
  };
  auto make_loop = [](loop::Seams seams) -> std::unique_ptr<loop::Loop> {
    return std::make_unique<loop::WebLoop>(seams);
  };
  return engine::Thread::start(parent,
                               {.image = parent.image(),
                                .launch = std::move(launch),
                                .make_loop = make_loop,
                                .run = std::move(run),
                                .end = end.release()},
                               std::move(listener));
}

// Holds this thread's loop still until another thread writes to it, or something else is recorded.
void await_news(Realm& realm) {
  // The engine notices a stop only after many turns of the caller's loop.
  if (!realm.stopping()) realm.loop().clock().wait(realm.port(), loop::kNever);
}

const engine::BindingModule kWindows{
    "windows", {engine::bind<start>("start"), engine::bind<await_news>("awaitNews")}};

}  // namespace
}  // namespace bucle::electron
