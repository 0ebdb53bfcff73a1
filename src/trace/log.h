#pragma once

#include <map>
#include <mutex>

#include "loop/keep_alive.h"
#include "trace/run.h"
#include "trace/task_table.h"
#include "trace/window.h"

namespace bucle::trace {

// A function, as the user knows it.
struct Function {
  StringId name = 0;
  PlaceId place = kNone;
  bool in_package = false;
  explicit operator bool() const { return place != kNone; }
};

// What all the threads of a program have recorded, in bounded memory. Hold `mutex` to use it.
class Log {
 public:
  // The thread of a message that has yet to arrive.
  static constexpr ThreadId kUnknownThread = std::numeric_limits<ThreadId>::max();

  struct Pending : Task {
    PlaceId place = kNone;  // Of the function that it is to run.
    bool exact = false;     // Whether that function is known, or only the line that handed it over.
    bool in_package = false;
    bool repeats = false;
    loop::Time since{};
  };

  struct Position {
    std::string file;
    std::int32_t line;
    std::int32_t column;
  };

  Log() { intern(""); }

  ThreadId add_thread(Thread thread);
  // The thread has ended with these handles still open.
  void close_thread(ThreadId thread, const loop::Registry& handles);
  StringId intern(std::string_view text);

  StepId add_step(const Step& step);
  Step* step(StepId id) { return steps_.find(id); }
  // `handles` are those of `thread`, which is the calling one.
  loop::Cause add_task(const Pending& task, ThreadId thread, const loop::Registry& handles);
  // Null if it was forgotten. Valid until the next `add_task`.
  Pending* task(TaskId cause) {
    return cause > 0 ? tasks_.find(static_cast<loop::Cause>(cause)) : nullptr;
  }
  void add_output(Output output);
  void add_change(Change change);
  void add_call(const Call& call) { calls_.add(call); }

  // In log_export.cpp. Leaves the log spent.
  Run take_run();

  std::mutex mutex;
  std::vector<Position> places;
  std::map<std::string, std::optional<std::string>> source_texts;
  End end;

 private:
  // Each is the size of one half of a window.
  static constexpr std::size_t kSteps = 50'000;
  static constexpr std::size_t kCalls = 100'000;
  static constexpr std::size_t kTextBytes = 8 << 20;

  static constexpr std::size_t kFewestToSweep = 3 * kSteps;

  struct Lane {
    Thread thread;
    std::int64_t steps = 0;
    bool closed = false;
    bool owes_sweep = false;
  };

  bool shows(const Task& task) const;
  void reopen_handles(const loop::Registry& handles);
  void sweep(ThreadId thread, const loop::Registry& handles);
  StepId row_of(StepId id) const;
  StepId row_from(StepId id) const;
  void export_tasks(Run& run);
  static void settle_tasks(Run& run);
  void export_gaps(Run& run) const;
  void export_places(Run& run);
  template <typename Row>
  std::vector<Row> export_rows(Window<Row>& rows, std::string_view name, Run& run);

  std::vector<Lane> lanes_;
  std::map<std::string, StringId, std::less<>> strings_;
  Window<Step> steps_{kSteps};
  Window<Output> output_{kTextBytes};
  Window<Change> changes_{kTextBytes};
  Window<Call> calls_{kCalls};
  TaskTable<Pending> tasks_{2 * kSteps};
  bool clipped_output_ = false;
  std::size_t sweep_at_ = kFewestToSweep;
};

}  // namespace bucle::trace
