#pragma once

#include <deque>

#include "engine/tap.h"
#include "trace/sites.h"

namespace bucle::trace {

// Writes one realm's steps into the log. The loop tells it of tasks, and lib/internal/trace of the
// ticks, immediates and microtasks that the loop never sees.
class Recorder final : public loop::Observer, public engine::Tap {
 public:
  // `mutes` keeps the program's standard output for the trace alone.
  Recorder(engine::Realm& realm, Log& log, std::string_view name, bool mutes);
  // The realm has run its last line.
  void finish();

  loop::Cause scheduled(loop::StepKind kind, std::string_view label) override;
  void cancelled(loop::Cause cause) override;
  void began(loop::StepKind kind, loop::Cause cause) override;
  void ended() override;
  void entered(loop::Phase phase) override { phase_ = phase; }

  bool wrote(int fd, std::string_view bytes) override;
  loop::Cause sent(std::string_view api) override;
  void received(loop::Cause cause) override;

  // The next task to be scheduled will run `callback`.
  void expect(Local<v8::Function> callback, double delay);
  // These are in recorder_promises.cpp.
  // `then` or `await`, on a promise that has `settled` or not. The stack says which, unless
  // `is_then`.
  loop::Cause add_reaction(bool settled, bool is_then);
  // A reaction begins, whose promise was settled in that step.
  void begin_reaction(loop::Cause cause, StepId settled_in);
  // The function that it calls. With none, it only passes the outcome on.
  void name_reaction(std::optional<Local<v8::Function>> handler);
  // The running reaction has returned a thenable, or some code in step `by` may have resolved a
  // promise with one, for which `waiter` waits. Each returns the task that adopts the thenable.
  loop::Cause add_adoption();
  loop::Cause add_past_adoption(StepId by, loop::Cause waiter);
  void begin_adoption(loop::Cause cause);

  void begin_step(loop::StepKind kind, loop::Cause cause);
  void end_step();
  StepId latest_step() const { return latest_; }

  // A page's host calls `callback`, or with none runs a script, on an empty stack.
  void enter_page(std::optional<Local<v8::Function>> callback);
  // A built-in is about to call `callback`.
  void note_callback(Local<v8::Function> callback);
  // The next write to standard error is the host's report of this uncaught error.
  void note_error(std::string message, PlaceId place);
  // One of the user's files is compiled: a script is about to run, and a module is not.
  void note_source(PlaceId start, bool is_module);
  void note_call(bool push, Function function);
  void note_change(Change change);
  // The running step, if the user's code is on the stack.
  StepId user_step();

  bool is_page() const { return is_page_; }
  Sites& sites() { return sites_; }
  Log& log() { return log_; }

 private:
  struct Expected {
    Function function;
    double delay;
  };

  // How well the running step's function is known. A better name replaces a worse one.
  enum class Naming : std::uint8_t { kNone, kPackages, kUsers, kExact };

  // All of these need the log's mutex.
  void open(loop::StepKind kind, loop::Cause cause);
  void close(loop::Time now);
  void claim_connection();
  loop::Cause add_adoption(StepId by, PlaceId place);
  PlaceId running_line() const { return step_.builtin ? kNone : step_.place; }
  void date_input(Log::Pending& task);
  void take_up(loop::Cause cause);
  void name_step(Function function);
  void ensure_open();
  void witness(const Site& site);
  Log::Pending new_task(loop::StepKind kind, StringId api, const Site& site);
  loop::Cause add(const Log::Pending& task) {
    return log_.add_task(task, thread_, loop_.registry());
  }

  loop::Loop& loop_;
  Log& log_;
  Sites sites_;
  bool is_page_;
  bool mutes_;
  ThreadId thread_;
  StringId await_;
  StringId top_level_;
  loop::Phase phase_ = loop::Phase::kMain;
  std::optional<Expected> expected_;
  std::optional<std::string> uncaught_;
  std::deque<loop::Cause> accepted_;

  // The loop's own step, which goes on through the ticks and microtasks after it.
  bool in_task_ = false;
  loop::StepKind task_kind_{};
  loop::Cause task_cause_ = loop::kNoCause;
  StepId task_step_ = kNone;
  PlaceId task_line_ = kNone;

  Step step_;
  StepId latest_ = kNone;
  bool open_ = false;
  Naming naming_ = Naming::kNone;
  bool entered_page_ = false;
  PlaceId inherited_ = kNone;  // The line for work that a built-in asks for in this step.
  std::uint32_t printed_ = 0;
};

}  // namespace bucle::trace
