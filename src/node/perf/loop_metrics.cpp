// What this thread's loop has done, for `perf_hooks`. Times are milliseconds.
#include "engine/binding.h"
#include "node/steps.h"

namespace bucle::node {
namespace {

using engine::bind;
using engine::Realm;

// Negative until the loop has started, and in a page.
double loop_start(Realm& realm) {
  const loop::NodeLoop* loop = realm.state<Steps>().loop;
  if (loop == nullptr || loop->metrics().started == loop::kNever) return -1;
  return loop::to_ms(loop->metrics().started);
}

double idle_time(Realm& realm) { return loop::to_ms(realm.loop().idle_time()); }

engine::Record counts(Realm& realm) {
  const loop::NodeLoop* loop = realm.state<Steps>().loop;
  return engine::Record{realm}
      .set("loopCount", loop != nullptr ? loop->metrics().turns : 0)
      .set("events", loop != nullptr ? loop->metrics().completions : 0)
      .set("eventsWaiting", loop != nullptr ? loop->metrics().found_waiting : 0);
}

engine::Record milestones(Realm& realm) {
  const Realm::Milestones& times = realm.milestones();
  return engine::Record{realm}
      .set("nodeStart", loop::to_ms(times.begun))
      .set("v8Start", loop::to_ms(times.isolate_ready))
      .set("environment", loop::to_ms(times.context_ready))
      .set("bootstrapComplete", loop::to_ms(times.tools_attached));
}

const engine::BindingModule kLoopMetrics{
    "loopMetrics",
    {bind<loop_start>("loopStart"), bind<idle_time>("idleTime"), bind<counts>("counts"),
     bind<milestones>("milestones")}};

}  // namespace
}  // namespace bucle::node
