// A run in Chrome's trace-event format.
#include <algorithm>

#include "trace/formats.h"
#include "trace/json_writer.h"

namespace bucle::trace {
namespace {

// An event of no length would be invisible, and no arrow could find it.
constexpr loop::Duration kShortestSlice{100};

loop::Duration rounded(loop::Duration time) { return time / kShortestSlice * kShortestSlice; }

class EventWriter {
 public:
  explicit EventWriter(const Run& run)
      : run_{run}, output_{run.output.begin()}, free_from_(run.threads.size()) {}

  std::string write() {
    json_.object([&] {
      json_.key("traceEvents").array([&] {
        add_name("process_name", 0, "bucle");
        for (ThreadId thread = 0; thread < run_.threads.size(); ++thread) {
          add_name("thread_name", thread, run_.threads[thread].name);
        }
        for (StepId id = 0; id < std::ssize(run_.steps); ++id) add_step(id);
      });
    });
    return json_.take() + '\n';
  }

 private:
  struct Event {
    std::string_view type;
    std::string_view category;
    std::string_view name;
    ThreadId thread;
    loop::Time time;
  };

  void add(const Event& event, const std::invocable auto& more_members) {
    json_.object([&] {
      json_.key("ph").value(event.type);
      json_.key("cat").value(event.category);
      json_.key("name").value(event.name);
      json_.key("pid").value(1);
      json_.key("tid").value(event.thread + 1);
      json_.key("ts").value(event.time);
      more_members();
    });
  }

  void add_name(std::string_view what, ThreadId thread, std::string_view name) {
    add({"M", "__metadata", what, thread, {}},
        [&] { json_.key("args").object([&] { json_.key("name").value(name); }); });
  }

  void add_step(StepId id) {
    const Step& step = run_.steps[id];
    const StepId by = step.task != kNone ? run_.tasks[step.task].by : kNone;
    const bool has_cause = by != kNone && by < id;
    // Steps that take no virtual time would all fall on one point, so each is moved after the last.
    loop::Time start = std::max(rounded(step.start), free_from_[step.thread]);
    if (has_cause) start = std::max(start, starts_[by] + kShortestSlice);
    const loop::Duration length = std::max(rounded(step.ran), kShortestSlice);
    starts_.push_back(start);
    free_from_[step.thread] = start + length;

    std::string name{name_of(step.kind)};
    if (const std::string title = run_.title(step); !title.empty()) (name += ' ') += title;
    add({"X", step.builtin ? "bucle.builtin" : "bucle", name, step.thread, start}, [&] {
      json_.key("dur").value(length);
      json_.key("args").object([&] { add_details(id); });
    });
    if (!has_cause) return;

    const std::string& api = run_.strings[run_.tasks[step.task].api];
    add({"s", "bucle", api, run_.steps[by].thread, starts_[by]},
        [&] { json_.key("id").value(id + 1); });
    add({"f", "bucle", api, step.thread, start}, [&] {
      json_.key("id").value(id + 1);
      // The arrow ends at the slice that encloses this moment, and not at the next.
      json_.key("bp").value("e");
    });
  }

  void add_details(StepId id) {
    const Step& step = run_.steps[id];
    json_.key("step").value(id + 1);
    json_.key("phase").value(name_of(step.phase));
    json_.key("waited").value(step.waited);
    if (step.place != kNone) json_.key("at").value(run_.describe(step.place));
    if (step.task != kNone) {
      const Task& task = run_.tasks[step.task];
      json_.key("scheduledWith").value(run_.strings[task.api]);
      if (task.from != kNone) json_.key("scheduledAt").value(run_.describe(task.from));
    }
    std::string printed;
    for (; output_ != run_.output.end() && output_->step == id; ++output_) printed += output_->text;
    if (!printed.empty()) json_.key("output").value(printed);
  }

  const Run& run_;
  JsonWriter json_;
  std::vector<Output>::const_iterator output_;
  std::vector<loop::Time> starts_;     // By step.
  std::vector<loop::Time> free_from_;  // By thread.
};

}  // namespace

std::string to_perfetto(const Run& run) { return EventWriter{run}.write(); }

}  // namespace bucle::trace
