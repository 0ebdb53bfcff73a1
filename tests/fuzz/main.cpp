// bucle's Node host, with one more global: `builtins`, whose `bindings(name)` gives the C++
// functions that only lib/ can otherwise reach.
#include <csignal>
#include <cstdlib>

#include "engine/binding.h"
#include "engine/platform.h"
#include "io/descriptors.h"
#include "io/system_world.h"
#include "node/host.h"

namespace {

using namespace bucle;

class Exposer final : public engine::Tool {
  void attach(engine::Realm& realm, std::string_view) override {
    std::ignore = realm.context()->Global()->Set(realm.context(), engine::to_js(realm, "builtins"),
                                                 engine::instantiate_bindings(realm, "builtins"));
  }
  void detach(engine::Realm&) override {}
};

}  // namespace

int main(int argc, char** argv) {
  std::signal(SIGPIPE, SIG_IGN);
  io::prepare_descriptors();
  const engine::Launch launch{.argv0 = argv[0], .args = {argv + 1, argv + argc}};
  Exposer exposer;
  engine::Session session{launch, *new io::SystemWorld, {&exposer}};
  engine::start_engine({});
  std::_Exit(node::run(session));
}
