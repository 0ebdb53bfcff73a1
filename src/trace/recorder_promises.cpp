// The recorder's part for microtasks, of which lib/internal/trace/promises.ts tells it.
#include "trace/recorder.h"

namespace bucle::trace {

loop::Cause Recorder::add_reaction(bool settled) {
  const Site site = sites_.here();
  const std::scoped_lock lock{log_.mutex};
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

void Recorder::forget(loop::Cause cause) {
  const std::scoped_lock lock{log_.mutex};
  log_.forget_task(cause);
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

PlaceId Recorder::promising_line() { return sites_.here().direct.place; }

void Recorder::begin_adoption(loop::Cause cause, StepId by, PlaceId line, bool is_exact) {
  is_exact |= cause != loop::kNoCause;
  {
    const std::scoped_lock lock{log_.mutex};
    // The promise in which `await` wraps a thenable was taken for a reaction, and has its task.
    if (cause == loop::kNoCause) {
      cause = add({{.thread = thread_,
                    .kind = loop::StepKind::kMicrotask,
                    .builtin = line == kNone,
                    .api = log_.intern("resolve"),
                    .from = line,
                    .by = by},
                   line});
    }
    if (Log::Pending* task = log_.task(cause)) {
      task->name = task->builtin ? 0 : log_.intern("(adopts a promise)");
      task->exact = false;
    }
  }
  // Otherwise this is the latest that it can have been queued, and the export narrows that down.
  begin_reaction(cause, is_exact ? by : latest_);
}

}  // namespace bucle::trace
