#include "trace/recorder.h"

#include <unistd.h>

#include "node/steps.h"

namespace bucle::trace {

using loop::Cause;
using loop::StepKind;

Recorder::Recorder(engine::Realm& realm, Log& log, std::string_view name, bool mutes)
    : loop_{realm.loop()},
      log_{log},
      sites_{realm, log},
      is_page_{realm.state<node::Steps>().loop == nullptr},
      mutes_{mutes} {
  const std::scoped_lock lock{log_.mutex};
  thread_ = log_.add_thread({std::string{name}, is_page_});
  await_ = log_.intern("await");
  top_level_ = log_.intern("(top level)");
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
  if (kind == StepKind::kScript) received(engine::Tap::started_by);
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
  naming_ = Naming::kNone;
  entered_page_ = false;
  inherited_ = kNone;
  printed_ = 0;
  step_.builtin = kind != StepKind::kScript;
  take_up(cause);
  // A step that blocks for ever is never closed.
  *log_.step(latest_) = step_;
  if (is_job(kind)) return;
  task_step_ = latest_;
  task_line_ = inherited_;
  if (!accepted_.empty()) claim_connection();
}

// The port accepts a connection between two steps, and the listener's next step hands it over.
void Recorder::claim_connection() {
  const Log::Pending* listener = log_.task(step_.task);
  if (listener == nullptr || listener->api != log_.intern("net.listen")) return;
  for (; !accepted_.empty(); accepted_.pop_front()) {
    Log::Pending* socket = log_.task(accepted_.front());
    if (socket == nullptr || socket->by != kNone || socket->left != kNotYet) continue;
    socket->by = socket->queued = latest_;
    socket->from = inherited_;
    return accepted_.pop_front();
  }
}

// The host plans input ahead, but it comes from the user and waits only from its arrival.
void Recorder::date_input(Log::Pending& task) {
  task.by = task.from = kNone;
  if (task.delay <= 0) return;
  task.since += loop::from_ms(task.delay);
  StepId arrived_in = latest_;
  while (arrived_in > task.queued) {
    const Step* step = log_.step(--arrived_in);
    if (step == nullptr || step->start <= task.since) break;
  }
  task.queued = arrived_in;
  task.delay = kNone;
}

void Recorder::take_up(Cause cause) {
  Log::Pending* task = log_.task(cause);
  if (task == nullptr) return;
  if (phase_ == loop::Phase::kInput && !is_job(task->kind)) date_input(*task);
  step_.task = cause;
  // That the user opened a handle says nothing of what its closing runs.
  step_.builtin &= task->builtin || (phase_ == loop::Phase::kClose && !is_job(task->kind));
  step_.name = task->name;
  step_.place = task->place;
  step_.waited = std::max(step_.start - task->since, loop::Duration::zero());
  if (task->exact) naming_ = task->in_package ? Naming::kPackages : Naming::kExact;
  inherited_ = task->from;
  if (!task->repeats) task->left = latest_;
}

void Recorder::close(loop::Time now) {
  if (!std::exchange(open_, false)) return;
  step_.ran = now - step_.start;
  if (Step* kept = log_.step(latest_)) *kept = step_;
  if (Log::Pending* task = log_.task(step_.task)) {
    task->since = now;
    // An open handle may bring another function each time.
    if (task->name == 0 && step_.kind != StepKind::kIo && step_.kind != StepKind::kMessage)
      task->name = step_.name;
  }
  // Without its task, a tick or a microtask would seem to follow the task before that.
  if (step_.builtin || !is_job(step_.kind) || task_step_ == kNone) return;
  if (Step* leader = log_.step(task_step_)) leader->builtin = false;
}

void Recorder::name_step(Function function) {
  const Naming naming = function.in_package ? Naming::kPackages : Naming::kUsers;
  if (!function || naming <= naming_) return;
  naming_ = naming;
  step_.name = function.name;
  step_.place = function.place;
  step_.builtin = false;
}

// The user's code can also run outside the loop's steps, as a listener of `exit` does.
void Recorder::ensure_open() {
  if (!open_) open(StepKind::kEvent, loop::kNoCause);
}

void Recorder::witness(const Site& site) {
  if (site.line == kNone) return;
  ensure_open();
  if (site.outermost.name == top_level_ && !site.outermost.in_package &&
      naming_ != Naming::kExact) {
    // Of the modules that one step evaluates, the last is the one that imports the others.
    naming_ = Naming::kNone;
    Log::Pending* task = step_.kind == StepKind::kMicrotask ? log_.task(step_.task) : nullptr;
    if (task != nullptr && task->builtin) task->api = log_.intern("import");
  }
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
  // Between microtasks, it is the host that goes on with its task.
  if (open_ || in_task_) task.by = open_ ? latest_ : task_step_;
  if (task.by != kNone && task.from == kNone) task.from = open_ ? inherited_ : task_line_;
  task.queued = latest_;
  task.since = loop_.clock().now();
  // The built-ins queue many jobs of their own during the user's calls, but few tasks.
  task.builtin = is_job(kind) || site.line == kNone;
  if (const auto expected = std::exchange(expected_, std::nullopt)) {
    task.name = expected->function.name;
    task.place = expected->function.place;
    task.exact = static_cast<bool>(expected->function);
    task.in_package = expected->function.in_package;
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
  // Its messages are tasks of their own.
  task.builtin |= label == "MessagePort";
  // `listen` may look its host up first, and so come a step later than the user's call.
  task.builtin &= label != "net.listen" || task.from == kNone;
  const Cause cause = add(task);
  if (label == "net.accept") accepted_.push_back(cause);
  return cause;
}

void Recorder::cancelled(Cause cause) {
  const std::scoped_lock lock{log_.mutex};
  if (Log::Pending* task = log_.task(cause)) task->left = std::max(latest_, task->queued);
}

bool Recorder::wrote(int fd, std::string_view bytes) {
  if ((fd != STDOUT_FILENO && fd != STDERR_FILENO) || bytes.empty()) return false;
  const Site site = sites_.here();
  const std::scoped_lock lock{log_.mutex};
  ensure_open();
  witness(site);
  step_.builtin = false;
  ++printed_;
  log_.add_output({latest_, fd, std::string{bytes}, site.line != kNone ? site.line : inherited_,
                   fd == STDERR_FILENO ? std::exchange(uncaught_, std::nullopt) : std::nullopt});
  return mutes_ && fd == STDOUT_FILENO;
}

Cause Recorder::sent(std::string_view api) {
  const Site site = sites_.here();
  const std::scoped_lock lock{log_.mutex};
  Log::Pending task = new_task(StepKind::kMessage, log_.intern(api), site);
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
  task_line_ = inherited_;
}

void Recorder::note_callback(Local<v8::Function> callback) {
  if (open_ && (naming_ >= Naming::kUsers || step_.kind == StepKind::kScript)) return;
  const Function function = sites_.describe(callback);
  if (!function) return;
  const std::scoped_lock lock{log_.mutex};
  ensure_open();
  name_step(function);
}

void Recorder::note_source(PlaceId start, bool is_module) {
  if (!open_ || step_.kind != StepKind::kScript || naming_ != Naming::kNone) return;
  if (is_module && step_.place != kNone) return;
  const std::scoped_lock lock{log_.mutex};
  step_.name = is_module ? log_.intern("(loads)") : top_level_;
  step_.place = start;
  if (!is_module) naming_ = Naming::kUsers;
}

void Recorder::note_error(std::string message, PlaceId place) {
  const std::scoped_lock lock{log_.mutex};
  uncaught_ = message;
  End& end = log_.end;
  if (end.reason != "error") end = {"error", 0, end.time, std::move(message), place};
}

void Recorder::note_call(bool push, Function function) {
  const std::scoped_lock lock{log_.mutex};
  ensure_open();
  if (step_.kind != StepKind::kScript) name_step(function);
  log_.add_call({latest_, push, function.name, function.place, printed_});
}

void Recorder::note_change(Change change) {
  const std::scoped_lock lock{log_.mutex};
  if (change.frame == latest_) step_.builtin = false;
  log_.add_change(std::move(change));
}

}  // namespace bucle::trace
