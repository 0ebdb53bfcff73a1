// A run in the format of viewer/format.ts.
#include <functional>
#include <map>

#include "trace/formats.h"
#include "trace/json_values.h"

namespace bucle::trace {
namespace {

class Encoder {
 public:
  explicit Encoder(const Run& run) : run_{run}, strings_{run.strings} {}

  Json encode() {
    Json json{{"command", run_.command}, {"clock", run_.virtual_clock ? "virtual" : "real"}};
    if (!run_.replay.empty()) json["replay"] = run_.replay;
    json["end"] = end();
    json["threads"] = column(run_.threads, [](const Thread& thread) {
      return Json{{"name", thread.name}, {"loop", thread.is_page ? "browser" : "node"}};
    });
    json["sources"] = column(run_.sources, [](const Source& source) {
      Json row{{"name", source.name}};
      if (source.text) row["text"] = *source.text;
      return row;
    });
    json["places"] = table(run_.places, "source", &Place::source, "line", &Place::line, "column",
                           &Place::column);
    json["steps"] =
        table(run_.steps, "thread", &Step::thread, "phase", &Step::phase, "kind", &Step::kind,
              "name", &Step::name, "place", &Step::place, "task", &Step::task, "start",
              &Step::start, "ran", &Step::ran, "waited", &Step::waited, "builtin", &Step::builtin);
    json["tasks"] =
        table(run_.tasks, "thread", &Task::thread, "kind", &Task::kind, "api", &Task::api, "name",
              &Task::name, "by", &Task::by, "from", &Task::from, "queued", &Task::queued, "left",
              &Task::left, "delay", &Task::delay, "builtin", &Task::builtin);
    json["output"] = table(run_.output, "step", &Output::step, "stream", &Output::stream, "text",
                           &Output::text, "place", &Output::place);
    json["changes"] =
        table(run_.changes, "step", &Change::step, "frame", &Change::frame, "undone",
              &Change::undone, "type", &Change::type, "target", &Change::target, "name",
              &Change::name, "before", &Change::before, "after", &Change::after);
    json["calls"] = table(run_.calls, "step", &Call::step, "push", &Call::push, "name", &Call::name,
                          "place", &Call::place, "printed", &Call::printed);
    json["gaps"] = column(run_.gaps, [](const Gap& gap) {
      return Json{{"thread", gap.thread}, {"before", gap.before}, {"steps", gap.steps}};
    });
    json["truncated"] = run_.truncated;
    json["strings"] = strings_;
    return json;
  }

 private:
  template <typename Row, typename Read>
  Json column(const std::vector<Row>& rows, Read read) {
    Json::array_t cells;
    cells.reserve(rows.size());
    for (const Row& row : rows) cells.push_back(cell(std::invoke(read, row)));
    return cells;
  }

  // The arguments after `rows` are each column's name and member, by turns.
  template <typename Row, typename Member, typename... Rest>
  void add_columns(Json& json, const std::vector<Row>& rows, const char* name, Member member,
                   Rest... rest) {
    json[name] = column(rows, member);
    if constexpr (sizeof...(rest) > 0) add_columns(json, rows, rest...);
  }

  template <typename Row, typename... Columns>
  Json table(const std::vector<Row>& rows, Columns... columns) {
    Json json;
    add_columns(json, rows, columns...);
    return json;
  }

  template <typename T>
  Json cell(const T& value) {
    if constexpr (std::same_as<T, bool>) {
      return value ? 1 : 0;
    } else if constexpr (std::same_as<T, double>) {
      return micros(loop::from_ms(value / 1000));
    } else if constexpr (std::same_as<T, loop::Duration>) {
      return micros(value);
    } else if constexpr (std::same_as<T, std::optional<std::string>>) {
      return value ? Json(*value) : Json(nullptr);
    } else if constexpr (std::is_enum_v<T>) {
      const auto [known, is_new] = words_.try_emplace(name_of(value), strings_.size());
      if (is_new) strings_.emplace_back(known->first);
      return known->second;
    } else {
      return value;
    }
  }

  Json end() const {
    const End& end = run_.end;
    Json json{{"reason", end.reason}, {"exitCode", end.exit_code}, {"time", micros(end.time)}};
    if (!end.message.empty()) json["message"] = end.message;
    if (end.place != kNone) json["place"] = end.place;
    return json;
  }

  const Run& run_;
  std::vector<std::string> strings_;
  std::map<std::string_view, std::size_t> words_;
};

}  // namespace

std::string to_json(const Run& run) { return text_of(Encoder{run}.encode()); }

std::string to_document(std::string_view run, std::string_view compare) {
  std::string document = R"({"format":"bucle-trace","version":1,"run":)";
  document += run;
  if (!compare.empty()) (document += R"(,"compare":)") += compare;
  return document += '}';
}

}  // namespace bucle::trace
