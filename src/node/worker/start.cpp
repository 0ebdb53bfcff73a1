// Node's workers: `engine::Thread` with the Node loop, its own flags and its own environment.
#include <algorithm>

#include "engine/binding.h"
#include "engine/message_port.h"
#include "engine/thread.h"
#include "node/environment.h"
#include "node/host.h"
#include "node/steps.h"
#include "node/v8/measurements.h"

namespace bucle::node {
namespace {

using engine::bind;
using engine::Realm;
using engine::Thread;
using Strings = std::vector<std::string>;

constexpr std::string_view kEntry = "internal/worker/entry";
constexpr double kMb = 1 << 20;

// V8 ends the process if it cannot start within the limits, or cannot reserve what they ask.
engine::Record limits(Realm& realm, std::optional<double> young, std::optional<double> old,
                      std::optional<double> code, std::optional<double> stack) {
  const v8::ResourceConstraints defaults = Realm::default_constraints();
  const auto choose = [](std::optional<double> asked, std::size_t usual, double least,
                         double most) {
    return asked ? std::clamp(*asked, least, most) : static_cast<double>(usual) / kMb;
  };
  return engine::Record{realm}
      .set("maxYoungGenerationSizeMb",
           choose(young, defaults.max_young_generation_size_in_bytes(), 1, 1 << 12))
      .set("maxOldGenerationSizeMb",
           choose(old, defaults.max_old_generation_size_in_bytes(), 2, 1 << 20))
      .set("codeRangeSizeMb", choose(code, defaults.code_range_size_in_bytes(), 0, 128))
      .set("stackSizeMb", choose(stack, engine::ThreadPlan::kUsualStackBytes, 0.25, 1 << 10));
}

// `given` lists names and values in turn, or says whether to share the parent's.
std::shared_ptr<Variables> variables_for(Realm& parent, Value given) {
  const std::shared_ptr<Variables>& inherited = parent.state<Environment>().variables;
  const auto listed = engine::Convert<Strings>::from(parent, given);
  if (!listed) return given->IsTrue() ? inherited : std::make_shared<Variables>(inherited->copy());
  Variables::Map own;
  for (std::size_t at = 0; at + 1 < listed->size(); at += 2) own[(*listed)[at]] = (*listed)[at + 1];
  return std::make_shared<Variables>(std::move(own));
}

int run_worker(Realm& realm, const std::string& name) {
  const int exit_code = run_thread(realm, static_cast<loop::NodeLoop&>(realm.loop()), kEntry, name);
  const v8::HandleScope scope{realm.isolate()};
  const v8::TryCatch ignored{realm.isolate()};
  std::ignore = realm.call(kEntry, "finish");
  return exit_code;
}

engine::Result<std::unique_ptr<Thread>> start(Realm& parent, std::string name,
                                              engine::PortHandle& end,
                                              const std::vector<double>& megabytes,
                                              const std::optional<Strings>& flags,
                                              const std::optional<std::string>& node_options,
                                              Value variables, engine::Callback listener) {
  engine::Session& session = parent.session();
  if (parent.state<Steps>().loop == nullptr) {
    return engine::fail("ERR_MISSING_PLATFORM_FOR_WORKER",
                        "As in Electron, a window cannot use worker_threads; use a web Worker");
  }
  auto launch = session.launch_for_worker(session.launch, flags, node_options);
  if (!launch) {
    return engine::fail("ERR_WORKER_INVALID_EXEC_ARGV",
                        "Initiated Worker with invalid flags: " + launch.error());
  }
  engine::ThreadPlan plan{
      .image = parent.image(),
      .launch = *std::move(launch),
      .make_loop = [](loop::Seams seams) -> std::unique_ptr<loop::Loop> {
        return std::make_unique<loop::NodeLoop>(seams);
      },
      .run =
          [name = std::move(name), own = variables_for(parent, variables)](Realm& realm) {
            realm.state<Environment>().variables = own;
            return run_worker(realm, name);
          },
      .end = end.release()};
  const auto bytes = [&](std::size_t index) {
    return static_cast<std::size_t>(megabytes.at(index) * kMb);
  };
  plan.constraints.set_max_young_generation_size_in_bytes(bytes(0));
  plan.constraints.set_max_old_generation_size_in_bytes(bytes(1));
  plan.constraints.set_code_range_size_in_bytes(bytes(2));
  plan.stack_bytes = bytes(3);
  return Thread::start(parent, std::move(plan), std::move(listener));
}

void measure_worker(Thread& thread, std::string what, std::uint32_t argument) {
  thread.ask(
      [what = std::move(what), argument](Realm& realm) { return measure(realm, what, argument); });
}

std::optional<std::vector<double>> loop_times(Realm& parent, Thread& thread) {
  std::optional<std::vector<double>> times;
  const loop::Time now = parent.loop().clock().now();
  thread.peek([&](Realm& realm) {
    const loop::Time started = realm.milestones().context_ready;
    if (started > now) return;
    times = {loop::to_ms(now - started), loop::to_ms(realm.loop().idle_time_at(now))};
  });
  return times;
}

const engine::BindingModule kWorker{
    "worker",
    {bind<limits>("limits"), bind<start>("start"), bind<measure_worker>("measure"),
     bind<loop_times>("loopTimes")}};

}  // namespace
}  // namespace bucle::node
