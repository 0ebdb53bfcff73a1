#include "trace/tracer.h"

#include <csignal>

#include "engine/binding.h"
#include "trace/interruption.h"
#include "trace/recorder.h"

namespace bucle::trace {
namespace {

using engine::bind;
using engine::Realm;
using loop::Cause;
using loop::StepKind;

// Null once the realm is detached, though lib/'s hooks stay.
constinit thread_local Recorder* recorder = nullptr;

void expect(Local<v8::Function> callback, double delay) {
  if (recorder != nullptr) recorder->expect(callback, delay);
}

Cause queue(Local<v8::Function> callback, bool is_tick) {
  if (recorder == nullptr) return loop::kNoCause;
  recorder->expect(callback, kNone);
  return is_tick ? recorder->scheduled(StepKind::kTick, "nextTick")
                 : recorder->scheduled(StepKind::kImmediate, "setImmediate");
}

void begin(Cause cause, bool is_tick) {
  if (recorder == nullptr) return;
  recorder->begin_step(is_tick ? StepKind::kTick : StepKind::kImmediate, cause);
}

void cancel(Cause cause) {
  if (recorder != nullptr) recorder->cancelled(cause);
}

Cause add_reaction(bool settled, bool is_then) {
  return recorder != nullptr ? recorder->add_reaction(settled, is_then) : loop::kNoCause;
}

void begin_reaction(Cause cause, double settled_in) {
  if (recorder != nullptr) recorder->begin_reaction(cause, static_cast<StepId>(settled_in));
}

void name_reaction(std::optional<Local<v8::Function>> handler) {
  if (recorder != nullptr) recorder->name_reaction(handler);
}

Cause add_adoption() { return recorder != nullptr ? recorder->add_adoption() : loop::kNoCause; }

Cause add_past_adoption(double by, Cause waiter) {
  if (recorder == nullptr) return loop::kNoCause;
  return recorder->add_past_adoption(static_cast<StepId>(by), waiter);
}

void begin_adoption(Cause cause) {
  if (recorder != nullptr) recorder->begin_adoption(cause);
}

bool is_rejected(Value promise) {
  return promise->IsPromise() && promise.As<v8::Promise>()->State() == v8::Promise::kRejected;
}

void end_step() {
  if (recorder != nullptr) recorder->end_step();
}

double latest_step() {
  return static_cast<double>(recorder != nullptr ? recorder->latest_step() : kNone);
}

void enter_page(std::optional<Local<v8::Function>> callback) {
  if (recorder != nullptr) recorder->enter_page(callback);
}

double user_step() {
  return static_cast<double>(recorder != nullptr ? recorder->user_step() : kNone);
}

void note_change(double step, bool painted, bool undone, std::string type, std::string target,
                 std::string name, std::optional<std::string> before,
                 std::optional<std::string> after) {
  if (recorder == nullptr) return;
  recorder->note_change({static_cast<StepId>(step), painted ? recorder->latest_step() : kNone,
                         undone, std::move(type), std::move(target), std::move(name),
                         std::move(before), std::move(after)});
}

PlaceId place(const std::string& script, std::int32_t line, std::int32_t column) {
  return recorder != nullptr ? recorder->sites().place(script, line, column) : kNone;
}

StringId intern(const std::string& text) {
  if (recorder == nullptr) return 0;
  const std::scoped_lock lock{recorder->log().mutex};
  return recorder->log().intern(text);
}

void note_call(bool push, StringId name, PlaceId where) {
  if (recorder != nullptr) recorder->note_call(push, {name, where});
}

void note_callback(Local<v8::Function> callback) {
  if (recorder != nullptr) recorder->note_callback(callback);
}

void note_source(PlaceId start, bool is_module) {
  if (recorder != nullptr) recorder->note_source(start, is_module);
}

void note_error(std::string message, PlaceId where) {
  if (recorder != nullptr) recorder->note_error(std::move(message), where);
}

const engine::BindingModule kBindings{"trace",
                                      {bind<expect>("expect"),
                                       bind<queue>("queue"),
                                       bind<begin>("begin"),
                                       bind<cancel>("cancel"),
                                       bind<add_reaction>("addReaction"),
                                       bind<begin_reaction>("beginReaction"),
                                       bind<name_reaction>("nameReaction"),
                                       bind<add_adoption>("addAdoption"),
                                       bind<add_past_adoption>("addPastAdoption"),
                                       bind<note_source>("noteSource"),
                                       bind<note_callback>("noteCallback"),
                                       bind<begin_adoption>("beginAdoption"),
                                       bind<is_rejected>("isRejected"),
                                       bind<end_step>("endStep"),
                                       bind<latest_step>("latestStep"),
                                       bind<enter_page>("enterPage"),
                                       bind<user_step>("userStep"),
                                       bind<note_change>("noteChange"),
                                       bind<place>("place"),
                                       bind<intern>("intern"),
                                       bind<note_call>("noteCall"),
                                       bind<note_error>("noteError")}};

}  // namespace

void Tracer::attach(Realm& realm, std::string_view name) {
  recorder = new Recorder{realm, log_, name, mutes_};
  engine::Tap::current = recorder;
  realm.loop().set_observer(recorder);
  realm.call("internal/trace/probe", "install",
             {to_js(realm, name == "main"), to_js(realm, launch_.option("--calls").has_value())});
  if (recorder->is_page()) realm.call("web/trace/probe", "install");
}

void Tracer::detach(Realm& realm) {
  recorder->end_step();
  if (recorder->is_page()) {
    const v8::TryCatch ignored{realm.isolate()};
    realm.call("web/trace/probe", "finish");
  }
  const std::unique_ptr<Recorder> finished{std::exchange(recorder, nullptr)};
  engine::Tap::current = nullptr;
  realm.loop().set_observer(nullptr);
  finished->finish();
}

Run Tracer::finish(int exit_code) {
  const std::scoped_lock lock{log_.mutex};
  Run run = log_.take_run();
  run.command = launch_.args;
  run.replay = launch_.option("--replay").value_or("");
  run.virtual_clock = !run.replay.empty() || launch_.option("--clock") == "virtual";
  if (const int signal = Interruption::signal()) {
    run.end = {"signal", 0, run.end.time, signal == SIGINT ? "SIGINT" : "SIGTERM"};
  } else if (launch_.stopped_at_limit(exit_code)) {
    run.end = {"limit", 0, run.end.time};
  }
  run.end.exit_code = exit_code;
  return run;
}

}  // namespace bucle::trace
