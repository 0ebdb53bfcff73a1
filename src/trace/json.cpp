// A run in the format of viewer/format.ts.
#include <functional>
#include <map>

#include "trace/formats.h"
#include "trace/json_writer.h"

namespace bucle::trace {
namespace {

class Encoder {
 public:
  explicit Encoder(const Run& run) : run_{run}, strings_{run.strings} {}

  std::string encode() {
    json_.object([&] {
      heading();
      tables();
      list("gaps", run_.gaps, [&](const Gap& gap) {
        json_.key("thread").value(gap.thread);
        json_.key("before").value(gap.before);
        json_.key("steps").value(gap.steps);
      });
      column("truncated", run_.truncated, std::identity{});
      // Last, since the tables add their kinds and phases.
      column("strings", strings_, std::identity{});
    });
    return json_.take();
  }

 private:
  void heading() {
    column("command", run_.command, std::identity{});
    json_.key("clock").value(run_.virtual_clock ? "virtual" : "real");
    if (!run_.replay.empty()) json_.key("replay").value(run_.replay);
    json_.key("end").object([&, &end = run_.end] {
      json_.key("reason").value(end.reason);
      json_.key("exitCode").value(end.exit_code);
      json_.key("time").value(end.time);
      if (!end.message.empty()) json_.key("message").value(end.message);
      if (end.place != kNone) json_.key("place").value(end.place);
    });
    list("threads", run_.threads, [&](const Thread& thread) {
      json_.key("name").value(thread.name);
      json_.key("loop").value(thread.is_page ? "browser" : "node");
    });
    list("sources", run_.sources, [&](const Source& source) {
      json_.key("name").value(source.name);
      if (source.text) json_.key("text").value(*source.text);
    });
  }

  void tables() {
    table("places", run_.places, "source", &Place::source, "line", &Place::line, "column",
          &Place::column);
    table("steps", run_.steps, "thread", &Step::thread, "phase", &Step::phase, "kind", &Step::kind,
          "name", &Step::name, "place", &Step::place, "task", &Step::task, "start", &Step::start,
          "ran", &Step::ran, "waited", &Step::waited, "builtin", &Step::builtin);
    table("tasks", run_.tasks, "thread", &Task::thread, "kind", &Task::kind, "api", &Task::api,
          "name", &Task::name, "by", &Task::by, "from", &Task::from, "queued", &Task::queued,
          "left", &Task::left, "delay", &Task::delay, "builtin", &Task::builtin);
    table("output", run_.output, "step", &Output::step, "stream", &Output::stream, "text",
          &Output::text, "place", &Output::place);
    table("changes", run_.changes, "step", &Change::step, "frame", &Change::frame, "undone",
          &Change::undone, "type", &Change::type, "target", &Change::target, "name", &Change::name,
          "before", &Change::before, "after", &Change::after);
    table("calls", run_.calls, "step", &Call::step, "push", &Call::push, "name", &Call::name,
          "place", &Call::place, "printed", &Call::printed);
  }

  // An array of objects, whose members `write` writes.
  void list(std::string_view name, const auto& rows, const auto& write) {
    json_.key(name).array([&] {
      for (const auto& row : rows) json_.object([&] { write(row); });
    });
  }

  // The arguments after `rows` are each column's name and member, by turns.
  void table(std::string_view name, const auto& rows, auto... columns) {
    json_.key(name).object([&] { add_columns(rows, columns...); });
  }

  void add_columns(const auto& rows, const char* name, auto member, auto... rest) {
    column(name, rows, member);
    if constexpr (sizeof...(rest) > 0) add_columns(rows, rest...);
  }

  void column(std::string_view name, const auto& rows, auto read) {
    json_.key(name).array([&] {
      for (const auto& row : rows) cell(std::invoke(read, row));
    });
  }

  template <typename T>
  void cell(const T& value) {
    if constexpr (std::same_as<T, double>) {
      json_.fraction(value);
    } else if constexpr (std::same_as<T, std::optional<std::string>>) {
      value ? json_.value(*value) : json_.raw("null");
    } else if constexpr (std::is_enum_v<T>) {
      const auto [known, is_new] = words_.try_emplace(name_of(value), std::ssize(strings_));
      if (is_new) strings_.emplace_back(known->first);
      json_.value(known->second);
    } else {
      json_.value(value);
    }
  }

  const Run& run_;
  JsonWriter json_;
  std::vector<std::string> strings_;
  std::map<std::string_view, std::int64_t> words_;
};

}  // namespace

std::string to_json(const Run& run) { return Encoder{run}.encode(); }

std::string to_document(std::string_view run, std::string_view compare) {
  JsonWriter json;
  json.object([&] {
    json.key("format").value("bucle-trace");
    json.key("version").value(1);
    json.key("run").raw(run);
    if (!compare.empty()) json.key("compare").raw(compare);
  });
  return json.take();
}

}  // namespace bucle::trace
