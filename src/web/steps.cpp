// The browser loop for lib/: its steps, tasks and frames. Times are in milliseconds.
#include <mutex>
#include <set>

#include "engine/binding.h"
#include "web/host.h"

namespace bucle::web {
namespace {

using engine::bind;
using engine::Realm;
using loop::Phase;
using Slot = loop::WebLoop::Slot;
using Step = loop::WebLoop::Step;

// A step is a callback's slot or one of these. lib/web/loop/native.ts has the same lists.
enum StepCode : std::int32_t { kEnd = -1, kCompletion = -2, kFirstRenderingStep = -3 };
constexpr Phase kSources[] = {Phase::kTimers, Phase::kMessages, Phase::kNetwork, Phase::kDom,
                              Phase::kScheduler};

std::int32_t next_step(Realm& realm) {
  if (realm.stopping()) return kEnd;
  const Step step = current_loop().next();
  switch (step.kind) {
    case Step::kCallback:
      return static_cast<std::int32_t>(step.slot);
    case Step::kCompletion:
      return kCompletion;
    case Step::kRendering:
      return kFirstRenderingStep -
             (std::to_underlying(step.phase) - std::to_underlying(Phase::kResize));
    default:
      return kEnd;
  }
}

// Only an observer reads labels, and it may keep them. lib/ has a few, all of them literals.
std::string_view label_of(Realm& realm, Local<v8::String> label) {
  if (current_loop().observer() == nullptr) return {};
  static std::mutex mutex;
  static std::set<std::string> labels;
  const std::scoped_lock lock{mutex};
  return *labels.insert(engine::to_utf8(realm.isolate(), label)).first;
}

loop::Duration to_delay(double ms) { return loop::from_ms(ms > 0 ? ms : 0); }

loop::Priority to_priority(std::uint8_t rank) {
  return std::min(static_cast<loop::Priority>(rank), loop::Priority::kBackground);
}

Slot queue_task(Realm& realm, std::uint8_t source, Local<v8::String> label, std::uint8_t priority,
                double delay) {
  return current_loop().queue_task(kSources[source % std::size(kSources)], label_of(realm, label),
                                   to_priority(priority), to_delay(delay));
}

Slot queue_input(Realm& realm, Local<v8::String> label, double delay) {
  return current_loop().queue_input(label_of(realm, label), to_delay(delay));
}

Slot set_timer(std::int32_t delay, bool repeats) {
  return current_loop().set_timer(loop::milliseconds{delay}, repeats);
}

void set_priority(Slot slot, std::uint8_t priority) {
  current_loop().set_priority(slot, to_priority(priority));
}

void run_completion() { current_loop().run_completion(); }
void sleep() { current_loop().sleep(); }
void cancel(Slot slot) { current_loop().cancel(slot); }
void set_referenced(Slot slot, bool referenced) { current_loop().set_referenced(slot, referenced); }
Slot request_frame_callback() { return current_loop().request_frame_callback(); }
Slot request_idle_callback() { return current_loop().request_idle_callback(); }
void request_frame() { current_loop().request_frame(); }
void set_hidden(bool hidden) { current_loop().set_hidden(hidden); }
void set_frame_interval(double ms) { current_loop().set_frame_interval(to_delay(ms)); }
double frame_time() { return loop::to_ms(current_loop().frame_time()); }
double idle_deadline() { return loop::to_ms(current_loop().idle_deadline()); }

const engine::BindingModule kWebLoop{
    "webLoop",
    {bind<next_step>("step"), bind<run_completion>("runCompletion"), bind<sleep>("sleep"),
     bind<queue_task>("queueTask"), bind<queue_input>("queueInput"), bind<set_timer>("setTimer"),
     bind<cancel>("cancel"), bind<set_priority>("setPriority"),
     bind<set_referenced>("setReferenced"), bind<request_frame_callback>("requestFrameCallback"),
     bind<request_idle_callback>("requestIdleCallback"), bind<request_frame>("requestFrame"),
     bind<set_hidden>("setHidden"), bind<set_frame_interval>("setFrameInterval"),
     bind<frame_time>("frameTime"), bind<idle_deadline>("idleDeadline")}};

}  // namespace
}  // namespace bucle::web
