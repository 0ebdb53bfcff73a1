// The recorder's part for microtasks, of which lib/internal/trace/promises.ts tells it.
#include "trace/recorder.h"

namespace bucle::trace {

loop::Cause Recorder::add_reaction(bool settled, bool is_then) {
  Site site = sites_.here();
  const std::scoped_lock lock{log_.mutex};
  if (is_then && site.reaction == await_) site.reaction = log_.intern("then");
  const bool is_queued = expected_.has_value();
  const StringId api = is_queued ? log_.intern("queueMicrotask") : site.reaction;
  Log::Pending task = new_task(loop::StepKind::kMicrotask, api, site);
  if (!settled && !is_queued) task.queued = kNotYet;
  if (site.direct) {
    // The line stands in for a handler that is a built-in, or is not yet known.
    task.builtin = false;
    task.place = site.direct.place;
    task.in_package = site.direct.in_package;
    task.exact = site.reaction == await_;
    if (task.exact) task.name = site.direct.name;
  } else if (site.by_engine && open_ && step_.kind == loop::StepKind::kMicrotask) {
    // The engine's further turns for `finally` or for a thenable are part of the program's order.
    task.place = running_line();
    task.builtin = task.place == kNone;
  }
  return add(task);
}

void Recorder::begin_reaction(loop::Cause cause, StepId settled_in) {
  const std::scoped_lock lock{log_.mutex};
  const Step* settler = settled_in == latest_ ? &step_ : log_.step(settled_in);
  if (Log::Pending* task = log_.task(cause)) {
    task->queued = std::max(task->by, settled_in);
    if (settler != nullptr) task->since = std::max(task->since, settler->start + settler->ran);
  }
  open(loop::StepKind::kMicrotask, cause);
}

void Recorder::name_reaction(std::optional<Local<v8::Function>> handler) {
  if (const Function function = handler ? sites_.describe(*handler) : Function{}) {
    return name_step(function);
  }
  if (step_.builtin) return;
  const std::scoped_lock lock{log_.mutex};
  step_.name = log_.intern(handler ? "(built-in)" : "(no handler)");
}

loop::Cause Recorder::add_adoption(StepId by, PlaceId place) {
  Log::Pending task{{.thread = thread_, .kind = loop::StepKind::kMicrotask, .by = by}, place};
  task.builtin = place == kNone;
  task.api = log_.intern("resolve");
  // The latest that it can have been. The export narrows that down.
  task.queued = latest_;
  task.since = loop_.clock().now();
  return add(task);
}

loop::Cause Recorder::add_adoption() {
  const std::scoped_lock lock{log_.mutex};
  const loop::Cause cause = add_adoption(latest_, running_line());
  log_.task(cause)->from = running_line();
  return cause;
}

// Reading the stack for each new promise would cost as much as all the rest of its trace.
loop::Cause Recorder::add_past_adoption(StepId by, loop::Cause waiter) {
  const std::scoped_lock lock{log_.mutex};
  const Log::Pending* waiting = log_.task(waiter);
  return add_adoption(by, waiting != nullptr && !waiting->builtin ? waiting->place : kNone);
}

void Recorder::begin_adoption(loop::Cause cause) {
  const std::scoped_lock lock{log_.mutex};
  if (Log::Pending* task = log_.task(cause)) {
    task->name = task->builtin ? 0 : log_.intern("(adopts a promise)");
    task->exact = false;
    // The promise in which `await` wraps a thenable was taken for a reaction.
    if (task->queued == kNotYet) task->queued = task->by;
  }
  open(loop::StepKind::kMicrotask, cause);
}

}  // namespace bucle::trace
