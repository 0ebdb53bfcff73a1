// The Node loop for lib/: its steps and its timers. Only numbers cross the boundary.
#include "node/steps.h"

#include "engine/binding.h"
#include "engine/shared_struct.h"
#include "io/socket.h"

namespace bucle::node {
namespace {

using engine::bind;
using engine::Realm;
using Slot = loop::TimerLists::Slot;
using Step = loop::NodeLoop::Step;

// A step is a timer's slot or one of these. lib/internal/loop/run.ts has the same list.
enum StepCode : std::int32_t { kImmediate = -1, kAgain = -2, kRejections = -3, kEnd = -4 };

// A copy of the realm's state, one load away from the calls that run millions of times.
constinit thread_local loop::NodeLoop* node_loop = nullptr;
constinit thread_local const SharedCounts* counts = nullptr;

void share(Realm& realm, engine::SharedStruct<SharedCounts> shared) {
  auto& steps = realm.state<Steps>();
  steps.counts = std::move(shared);
  counts = steps.counts.get();
  node_loop = steps.loop;
  node_loop->count_immediates_in(steps.counts->immediates);
}

std::int32_t next_step(Realm& realm) {
  if (realm.stopping()) return kEnd;
  const Step step = node_loop->next();
  switch (step.kind) {
    case Step::kTimer:
      return static_cast<std::int32_t>(step.slot);
    case Step::kImmediate:
      return kImmediate;
    case Step::kCompleted:
      return kAgain;
    default:
      return kEnd;
  }
}

std::int32_t step_after_throw(Realm& realm, bool in_tick) {
  return node_loop->resume_after_throw(in_tick) ? next_step(realm) : kAgain;
}

// The one native call between two callbacks: a microtask checkpoint, then what to run next.
std::int32_t checkpoint_and_step(Realm& realm) {
  realm.isolate()->PerformMicrotaskCheckpoint();
  if (counts->ticks_waiting != 0) return kAgain;
  if (counts->rejections_waiting != 0) return kRejections;
  return next_step(realm);
}

std::int32_t add_timer(std::int64_t start, std::int32_t duration, bool referenced, bool repeats) {
  const loop::Cause cause =
      node_loop->announce(loop::StepKind::kTimer, repeats ? "setInterval" : "setTimeout");
  return static_cast<std::int32_t>(node_loop->timers().add(start, duration, referenced, cause));
}

std::int32_t arm(std::int32_t duration) {
  return add_timer(node_loop->timer_start(), duration, true, false);
}

double timer_start() { return static_cast<double>(node_loop->timer_start()); }

void restart(Slot slot, bool in_timer) {
  if (node_loop->timers().pending(slot)) node_loop->restart_timer(slot, in_timer);
}

void cancel(Slot slot, bool in_timer) {
  if (node_loop->timers().pending(slot)) node_loop->cancel_timer(slot, in_timer);
}

void cancel_running() { node_loop->timers().leave_list_if_spent(); }

void set_referenced(Slot slot, bool referenced) {
  if (node_loop->timers().pending(slot)) node_loop->timers().set_referenced(slot, referenced);
}

// What Node would list as active, other than immediates.
std::vector<std::string_view> active_resources() {
  std::vector<std::string_view> types;
  for (const loop::Registry::Entry& entry : node_loop->registry().entries()) {
    if (entry.referenced) types.push_back(entry.type);
  }
  types.append_range(io::Socket::resting());
  types.insert(types.end(), node_loop->timers().referenced(), "Timeout");
  return types;
}

const engine::BindingModule kLoop{
    "loop",
    {bind<share>("share"), bind<step_after_throw>("stepAfterThrow"),
     bind<checkpoint_and_step>("checkpointAndStep"), bind<arm>("arm"), bind<add_timer>("armFrom"),
     bind<timer_start>("timerStart"), bind<restart>("restart"), bind<cancel>("cancel"),
     bind<cancel_running>("cancelRunning"), bind<set_referenced>("setReferenced"),
     bind<active_resources>("activeResources")}};

}  // namespace
}  // namespace bucle::node
