#include "explore/report.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "engine/wording.h"

namespace bucle::explore {
namespace {

using engine::count_of;
using engine::printable;

constexpr std::size_t kMostOutcomesShown = 12;
constexpr std::size_t kMostLinesShown = 8;

std::vector<std::string> conditions_of(const Outcome& outcome) {
  std::vector<std::string> conditions = outcome.example.record.words;
  if (outcome.departures > conditions.size()) {
    conditions.emplace_back("hashes, compression and lookups finish as quickly as file operations");
  }
  return conditions;
}

std::string explanation_of(const Outcome& outcome, std::string_view separator) {
  std::string text = outcome.example.failed() ? "fails" : "happens";
  const std::vector<std::string> conditions = conditions_of(outcome);
  if (conditions.empty()) return text + " in the natural order";
  for (const std::string& condition : conditions) {
    text +=
        (&condition == conditions.data() ? " if " : std::string{separator} + "and ") + condition;
  }
  return text;
}

std::string influence_on(const Record& record) {
  if (record.had_children) return "the timing of its child processes";
  if (record.went_outside) return "a server outside the program";
  return "something outside the simulation: a file that changes, process.pid, or a signal";
}

std::string excerpt(std::string_view output) {
  std::vector<std::string_view> lines;
  while (!output.empty()) {
    lines.push_back(output.substr(0, output.find('\n')));
    output.remove_prefix(std::min(lines.back().size() + 1, output.size()));
  }
  const std::size_t skipped = lines.size() - std::min(lines.size(), kMostLinesShown);
  std::string text = skipped > 0 ? "  | (" + count_of(skipped, "earlier line") + ")\n" : "";
  for (const std::string_view line : std::span{lines}.subspan(skipped)) {
    text += "  | " + printable(line.substr(0, 200)) + '\n';
  }
  return text;
}

std::string shell_word(const std::string& word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view{"-_./,:@+="}.contains(static_cast<char>(c));
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

std::string replay_command(const std::string& token, const engine::Launch& launch) {
  std::string command = "bucle replay " + token;
  for (const std::string name : {"--host", "--for", "--input", "--click", "--frame-rate"}) {
    if (const auto value = launch.option(name)) command += ' ' + name + ' ' + shell_word(*value);
  }
  for (const auto* words : {&launch.exec_argv, &launch.args}) {
    for (const std::string& word : *words) command += ' ' + shell_word(word);
  }
  return command;
}

std::string describe(const Outcome& outcome, const engine::Launch& launch) {
  const Result& run = outcome.example;
  std::string text = (run.failed() ? "FAIL  " : "ok    ") + count_of(outcome.count, "run");
  if (run.failed()) text += ", exit code " + std::to_string(run.exit_code);
  if (run.record.stopped) text += ", stopped by --for";
  text += '\n' + excerpt(run.out);
  if (!run.record.error.empty()) {
    const bool has_site = run.record.error_site.contains(':');
    text += "  " +
            printable(run.record.error + (has_site ? " (" + run.record.error_site + ')' : "")) +
            '\n';
  } else if (run.failed()) {
    text += excerpt(run.err);
  }
  for (const std::string& await : run.record.awaits)
    text += "  still awaiting: " + printable(await) + '\n';
  if (run.failed() || outcome.departures <= 2)
    text += "  " + explanation_of(outcome, "\n    ") + '\n';
  if (!outcome.repeats) {
    text += "  did not repeat: the run also depends on " + influence_on(run.record) + '\n';
  }
  return text + "  " + replay_command(run.record.token, launch) + "\n\n";
}

}  // namespace

std::string Report::obstacle() const {
  if (end == End::kEndless) {
    if (printed_too_much) return "the program printed over 64 MiB, the limit of an explored run";
    return "the program did not end in its first run; bound it with --for, such as --for 5s";
  }
  if (end != End::kRefused) return "";
  return refusal + ", and a search would do that in every run. Keep files in os.tmpdir() and " +
         "servers in the program, or pass --allow-outside";
}

std::string Report::as_json() const {
  using Json = nlohmann::ordered_json;
  const auto or_null = [](const std::string& text) { return text.empty() ? Json{} : Json(text); };
  Json list = Json::array();
  for (const Outcome& outcome : outcomes) {
    const Result& run = outcome.example;
    list.push_back(
        {{"stdout", run.out},
         {"exitCode", run.exit_code},
         {"error", or_null(run.record.error)},
         {"count", outcome.count},
         {"replay", run.record.token},
         {"errorAt", or_null(run.record.error_site)},
         {"explanation", explanation_of(outcome, " ")},
         {"delays", outcome.departures},
         {"awaits", run.record.awaits},
         {"stopped", run.record.stopped},
         {"outsideInfluence", or_null(outcome.repeats ? "" : influence_on(run.record))}});
  }
  const Json report{{"runs", runs},
                    {"complete", end == End::kComplete},
                    {"interrupted", end == End::kInterrupted},
                    {"obstacle", or_null(obstacle())},
                    {"inconclusive", inconclusive},
                    {"firstFailure", first_failure == 0 ? Json{} : Json(first_failure)},
                    {"childProcesses", had_children},
                    {"milliseconds", loop::whole_ms(took)},
                    {"outcomes", list}};
  return report.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string Report::as_text(const engine::Launch& launch) const {
  std::string text;
  const auto failures =
      std::ranges::count_if(outcomes, [](const Outcome& each) { return each.example.failed(); });
  // Failures come last, where the eye lands, and are the last to be left out.
  std::vector<const Outcome*> shown;
  shown.reserve(outcomes.size());
  for (const Outcome& outcome : outcomes) shown.push_back(&outcome);
  std::ranges::stable_partition(shown, [](const Outcome* each) { return each->example.failed(); });
  shown.resize(std::min(shown.size(), kMostOutcomesShown));
  std::ranges::stable_partition(shown, [](const Outcome* each) { return !each->example.failed(); });
  for (const Outcome* outcome : shown) text += describe(*outcome, launch);
  if (shown.size() < outcomes.size()) {
    text += count_of(outcomes.size() - shown.size(), "more outcome") + ": --json lists them all.\n";
  }

  text += count_of(runs, "run") + " in " + std::to_string(loop::whole_ms(took)) +
          " ms: " + count_of(outcomes.size(), "outcome") + ", " + std::to_string(failures) +
          " failing. ";
  text += end == End::kComplete      ? "Every order was tried.\n"
          : end == End::kInterrupted ? "Interrupted, so the search is not complete.\n"
          : end == End::kRuns        ? "Not every order was tried; --runs allows more.\n"
                                     : "The search stopped early.\n";
  if (inconclusive > 0) {
    text += count_of(inconclusive, "run") + " did not end" +
            (printed_too_much ? " or printed over 64 MiB" : "") + ", and proved nothing.\n";
  }
  if (had_children) text += "Child processes ran for real, in every run.\n";
  return text;
}

}  // namespace bucle::explore
