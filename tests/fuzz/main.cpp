// bucle with one more global: `builtins`, whose `bindings(name)` gives the C++ functions that only
// lib/ can otherwise reach.
#include "cli/commands.h"
#include "engine/binding.h"

namespace {

using namespace bucle::engine;

class Exposer final : public Tool {
  void attach(Realm& realm, std::string_view) override {
    std::ignore = realm.context()->Global()->Set(realm.context(), to_js(realm, "builtins"),
                                                 instantiate_bindings(realm, "builtins"));
  }
  void detach(Realm&) override {}
};

}  // namespace

int main(int argc, char** argv) {
  Exposer exposer;
  bucle::cli::run({argv, argv + argc}, &exposer);
}
