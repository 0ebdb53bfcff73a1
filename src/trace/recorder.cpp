#include "trace/recorder.h"

#include <unistd.h>

namespace bucle::trace {

using loop::Cause;
using loop::StepKind;

Recorder::Recorder(engine::Realm& realm, Log& log, std::string_view name, bool mutes)
    : loop_{realm.loop()},
      log_{log},
      sites_{realm, log},
      is_page_{&realm.image() != &engine::Image::of_host("node")},
      mutes_{mutes} {
  const std::scoped_lock lock{log_.mutex};
  thread_ = log_.add_thread({std::string{name}, is_page_});
  await_ = log_.intern("await");
  no_handler_ = log_.intern("(no handler)");
}

void Recorder::finish() {
  end_step();
  sites_.resolve();
  const std::scoped_lock lock{log_.mutex};
  log_.close_thread(thread_, loop_.registry());
  log_.end.time = std::max(log_.end.time, loop_.clock().now());
}

void Recorder::began(StepKind kind, Cause cause) {
  in_task_ = true;
  task_kind_ = kind;
  task_cause_ = cause;
  begin_step(kind, cause);
}

void Recorder::ended() {
  in_task_ = false;
  end_step();
}

void Recorder::begin_step(StepKind kind, Cause cause) {
  const std::scoped_lock lock{log_.mutex};
  open(kind, cause);
}

void Recorder::end_step() {
  if (!open_) return;
  const std::scoped_lock lock{log_.mutex};
  close(loop_.clock().now());
}

void Recorder::open(StepKind kind, Cause cause) {
  const loop::Time now = loop_.clock().now();
  close(now);
  step_ = {.thread = thread_, .phase = phase_, .kind = kind, .start = now};
  latest_ = log_.add_step(step_);
  open_ = true;
  named_ = entered_page_ = false;
  inherited_ = kNone;
  printed_ = 0;
  step_.builtin = kind != StepKind::kScript;
  take_up(cause);
}

void Recorder::take_up(Cause cause) {
  Log::Pending* task = log_.task(cause);
  if (task == nullptr) return;
  step_.task = cause;
  step_.builtin = task->builtin;
  step_.name = task->name;
  step_.place = task->place;
  step_.waited = std::max(step_.start - task->since, loop::Duration::zero());
  named_ = task->exact;
  inherited_ = task->from;
  if (!task->repeats) task->left = latest_;
}

void Recorder::close(loop::Time now) {
  if (!std::exchange(open_, false)) return;
  step_.ran = now - step_.start;
  if (Step* kept = log_.step(latest_)) *kept = step_;
  if (Log::Pending* task = log_.task(step_.task)) {
    task->since = now;
    if (task->name == 0) task->name = step_.name;
  }
}

void Recorder::name_step(Function function) {
  if (!function || std::exchange(named_, true)) return;
  step_.name = function.name;
  step_.place = function.place;
  step_.builtin = false;
}

// The user's code can also run outside the loop's steps, as a listener of `exit` does.
void Recorder::witness(const Site& site) {
  if (site.line == kNone) return;
  if (!open_) open(StepKind::kEvent, loop::kNoCause);
  name_step(site.outermost);
}

StepId Recorder::user_step() {
  const Site site = sites_.here();
  const std::scoped_lock lock{log_.mutex};
  witness(site);
  return site.line != kNone ? latest_ : kNone;
}

void Recorder::enter_page(std::optional<Local<v8::Function>> callback) {
  const Function function = callback ? sites_.describe(*callback) : Function{};
  const std::scoped_lock lock{log_.mutex};
  // One task may call many listeners, with a microtask checkpoint after each.
  if (!open_ || entered_page_ || step_.kind == StepKind::kTick) open(task_kind_, task_cause_);
  entered_page_ = true;
  if (!callback) {
    step_.kind = StepKind::kScript;
    step_.builtin = false;
  }
  name_step(function);
}

void Recorder::expect(Local<v8::Function> callback, double delay) {
  expected_ = Expected{sites_.describe(callback), delay};
}

Log::Pending Recorder::new_task(StepKind kind, StringId api, const Site& site) {
  witness(site);
  Log::Pending task{{.thread = thread_, .kind = kind, .api = api, .from = site.line}};
  if (open_ || in_task_) {
    task.by = latest_;
    if (task.from == kNone) task.from = inherited_;
  }
  task.queued = latest_;
  task.since = loop_.clock().now();
  // The built-ins queue many jobs of their own during the user's calls, but few tasks.
  const bool is_job = kind == StepKind::kTick || kind == StepKind::kMicrotask;
  task.builtin = is_job || site.line == kNone;
  if (const auto expected = std::exchange(expected_, std::nullopt)) {
    task.name = expected->function.name;
    task.place = expected->function.place;
    task.exact = static_cast<bool>(expected->function);
    task.builtin &= !task.exact;
    task.delay = expected->delay;
  }
  return task;
}

Cause Recorder::scheduled(StepKind kind, std::string_view label) {
  const Site site = sites_.here();
  const std::scoped_lock lock{log_.mutex};
  const StringId api = log_.intern(label);
  const bool is_interval = label == "setInterval";
  // Node's loop arms an interval anew after each call, where a page's keeps it.
  if (Log::Pending* running = log_.task(is_interval && !expected_ ? task_cause_ : 0);
      running != nullptr && running->api == api && site.line == kNone) {
    running->left = kNotYet;
    return task_cause_;
  }
  Log::Pending task = new_task(kind, api, site);
  task.repeats = is_interval && is_page_;
  return add(task);
}

void Recorder::cancelled(Cause cause) {
  const std::scoped_lock lock{log_.mutex};
  if (Log::Pending* task = log_.task(cause)) task->left = std::max(latest_, task->queued);
}

Cause Recorder::add_reaction(bool settled) {
  const Site site = sites_.here();
  const std::scoped_lock lock{log_.mutex};
  const bool is_queued = expected_.has_value();
  const StringId api = is_queued ? log_.intern("queueMicrotask") : site.reaction;
  Log::Pending task = new_task(StepKind::kMicrotask, api, site);
  if (!settled && !is_queued) task.queued = kNotYet;
  if (site.direct) {
    // The line stands in for a handler that is a built-in, or is not yet known.
    task.builtin = false;
    task.place = site.line;
    task.exact = site.reaction == await_;
    if (task.exact) task.name = site.inside;
  }
  return add(task);
}

void Recorder::forget(Cause cause) {
  const std::scoped_lock lock{log_.mutex};
  log_.forget_task(cause);
}

void Recorder::begin_reaction(Cause cause, StepId settled_in) {
  const std::scoped_lock lock{log_.mutex};
  const Step* settler = settled_in == latest_ ? &step_ : log_.step(settled_in);
  if (Log::Pending* task = log_.task(cause)) {
    task->queued = std::max(task->by, settled_in);
    if (settler != nullptr) task->since = std::max(task->since, settler->start + settler->ran);
  }
  open(StepKind::kMicrotask, cause);
}

void Recorder::name_reaction(std::optional<Local<v8::Function>> handler) {
  const Function function =
      handler ? sites_.describe(*handler) : Function{no_handler_, step_.place};
  name_step(function);
}

PlaceId Recorder::resolving_line(bool by_return) {
  if (by_return) return step_.builtin ? kNone : step_.place;
  const Site site = sites_.here();
  return site.direct ? site.line : kNone;
}

void Recorder::begin_adoption(StepId resolved_in, PlaceId line) {
  Cause cause = loop::kNoCause;
  {
    const std::scoped_lock lock{log_.mutex};
    cause = add({{.thread = thread_,
                  .kind = StepKind::kMicrotask,
                  .builtin = line == kNone,
                  .api = log_.intern("resolve"),
                  .name = line == kNone ? 0 : log_.intern("(follows a promise)"),
                  .from = line,
                  .by = resolved_in},
                 line});
  }
  begin_reaction(cause, resolved_in);
}

bool Recorder::wrote(int fd, std::string_view bytes) {
  if ((fd != STDOUT_FILENO && fd != STDERR_FILENO) || bytes.empty()) return false;
  const Site site = sites_.here();
  const std::scoped_lock lock{log_.mutex};
  if (!open_) open(StepKind::kEvent, loop::kNoCause);
  witness(site);
  step_.builtin = false;
  ++printed_;
  log_.add_output({latest_, fd, std::string{bytes}, site.line != kNone ? site.line : inherited_});
  return mutes_ && fd == STDOUT_FILENO;
}

Cause Recorder::sent() {
  const Site site = sites_.here();
  const std::scoped_lock lock{log_.mutex};
  Log::Pending task = new_task(StepKind::kMessage, log_.intern("postMessage"), site);
  task.thread = Log::kUnknownThread;
  return add(task);
}

void Recorder::received(Cause cause) {
  const std::scoped_lock lock{log_.mutex};
  Log::Pending* task = log_.task(cause);
  if (task == nullptr || !open_) return;
  task->thread = thread_;
  task_cause_ = cause;
  take_up(cause);
}

void Recorder::note_call(bool push, Function function) {
  const std::scoped_lock lock{log_.mutex};
  if (!open_) open(StepKind::kEvent, loop::kNoCause);
  if (step_.kind != StepKind::kScript) name_step(function);
  log_.add_call({latest_, push, function.name, function.place, printed_});
}

void Recorder::note_change(Change change) {
  const std::scoped_lock lock{log_.mutex};
  if (change.frame == latest_) step_.builtin = false;
  log_.add_change(std::move(change));
}

}  // namespace bucle::trace
