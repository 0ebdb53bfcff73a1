// Sending signals, and listening for them.
#include <map>

#include "engine/binding.h"
#include "io/signal_watch.h"

namespace bucle::node {
namespace {

using engine::bind;
using engine::Realm;

struct Watches {
  std::map<int, io::SignalWatch> by_signal;
};

void unwatch(Realm& realm, int signal) { realm.state<Watches>().by_signal.erase(signal); }

int watch(Realm& realm, int signal, engine::Callback arrived) {
  const auto [entry, is_new] = realm.state<Watches>().by_signal.try_emplace(
      signal, realm.port().system(), [arrived = std::move(arrived)] { arrived(); });
  const int status = is_new ? entry->second.start(signal) : 0;
  if (status != 0) unwatch(realm, signal);
  return status;
}

int kill(int pid, int signal) { return uv_kill(pid, signal); }

const engine::BindingModule kSignals{
    "signals", {bind<watch>("watch"), bind<unwatch>("unwatch"), bind<kill>("kill")}};

}  // namespace
}  // namespace bucle::node
