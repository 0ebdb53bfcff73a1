#include "doctor/report.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "doctor/advice.h"
#include "engine/wording.h"
#include "loop/phase_names.h"

namespace bucle::doctor {
namespace {

using engine::Frame;
using Json = nlohmann::ordered_json;

constexpr std::size_t kWidth = 80;
constexpr std::size_t kMostHandlesShown = 10;

std::string place_of(const Frame& frame) { return engine::short_place(frame.script, frame.line); }

std::string place_in_function(const Frame& frame) {
  return place_of(frame) + (frame.function.empty() ? "" : " in " + frame.function);
}

// One indented paragraph, broken between words.
std::string paragraph(const std::string& sentences) {
  std::string lines;
  for (const std::string& line : engine::wrap(engine::printable(sentences), kWidth - 2)) {
    lines += "  " + line + '\n';
  }
  return lines;
}

std::string line(const std::string& text) { return engine::printable(text) + '\n'; }

std::string describe(const Finding& finding) {
  std::string text =
      line(std::string{name_of(finding.kind)} + "  " + place_in_function(finding.place()) +
           (finding.thread == "main" ? "" : " (" + finding.thread + ')'));
  text += paragraph(message_of(finding));
  for (std::size_t depth = 1; depth < finding.stack.size(); ++depth) {
    text += line("    called from " + place_in_function(finding.stack[depth]));
  }
  for (const Finding::Scheduler& link : finding.chain) {
    text += line("    scheduled by " + link.api + " at " + place_in_function(link.place));
  }
  return text + paragraph(advice_for(finding));
}

double utilisation(const Summary& summary) {
  return loop::to_ms(summary.busy) / loop::to_ms(summary.elapsed);
}

std::string describe(const Summary& summary) {
  std::string phases;
  for (const auto& [phase, spent] : summary.phases) {
    phases +=
        (phases.empty() ? "" : ", ") + std::string{loop::name_of(phase)} + ' ' + in_words(spent);
  }
  return line(summary.thread + ": " + engine::count_of(summary.steps, "step") + " in " +
              in_words(summary.elapsed) + ", busy " +
              std::to_string(std::lround(100 * utilisation(summary))) + "% of the time") +
         paragraph("loop delay: median " + in_words(summary.median_delay) + ", p90 " +
                   in_words(summary.p90_delay) + ", p99 " + in_words(summary.p99_delay) + ", max " +
                   in_words(summary.longest_delay)) +
         paragraph("by phase: " + phases);
}

double rounded_ms(loop::Duration duration) { return std::round(loop::to_ms(duration) * 100) / 100; }

Json to_json(const Frame& frame) {
  return {{"file", frame.script},
          {"line", frame.line},
          {"column", frame.column},
          {"function", frame.function}};
}

Json to_json(const Finding& finding) {
  Json stack = Json::array();
  for (const Frame& frame : finding.stack) stack.push_back(to_json(frame));
  Json chain = Json::array();
  for (const Finding::Scheduler& link : finding.chain) {
    chain.emplace_back(to_json(link.place))["api"] = link.api;
  }
  Json json{{"kind", name_of(finding.kind)}};
  json.update(stack.front());
  json.update({{"message", message_of(finding)},
               {"advice", advice_for(finding)},
               {"thread", finding.thread},
               {"api", finding.api},
               {"count", finding.count},
               {"ms", rounded_ms(finding.duration)},
               {"stack", std::move(stack)},
               {"chain", std::move(chain)}});
  return json;
}

Json to_json(const Summary& summary) {
  Json phases = Json::object();
  for (const auto& [phase, spent] : summary.phases)
    phases[loop::name_of(phase)] = rounded_ms(spent);
  return {{"thread", summary.thread},
          {"ms", rounded_ms(summary.elapsed)},
          {"steps", summary.steps},
          {"utilization", std::round(1000 * utilisation(summary)) / 1000},
          {"delayMs",
           {{"p50", rounded_ms(summary.median_delay)},
            {"p90", rounded_ms(summary.p90_delay)},
            {"p99", rounded_ms(summary.p99_delay)},
            {"max", rounded_ms(summary.longest_delay)}}},
          {"phasesMs", std::move(phases)}};
}

}  // namespace

std::string Report::text() const {
  std::string text = "\n";
  for (const Finding& finding : findings) text += describe(finding) + '\n';
  for (const Summary& summary : threads) text += describe(summary);
  if (!handles.empty()) text += "open at the end:\n";
  for (std::size_t index = 0; index < std::min(handles.size(), kMostHandlesShown); ++index) {
    const Finding& handle = handles[index];
    text += line("  " + handle.api + " at " + place_of(handle.place()) +
                 (handle.count > 1 ? " (" + std::to_string(handle.count) + ')' : ""));
  }
  if (handles.size() > kMostHandlesShown) {
    text += line("  and " + std::to_string(handles.size() - kMostHandlesShown) + " more");
  }
  text += '\n' + (findings.empty() ? "No findings" : engine::count_of(findings.size(), "finding"));
  if (end == End::kAtLimit) return text + ". --for stopped the run.\n";
  if (end == End::kInterrupted) return text + ". The run was interrupted.\n";
  return text + ". The program exited with code " + std::to_string(exit_code) + ".\n";
}

std::string Report::json() const {
  Json report{{"findings", Json::array()},
              {"handles", Json::array()},
              {"threads", Json::array()},
              {"stopped", end != End::kExited},
              {"exitCode", end == End::kExited ? Json(exit_code) : Json(nullptr)}};
  for (const Finding& finding : findings) report["findings"].push_back(to_json(finding));
  for (const Finding& handle : handles) {
    report["handles"]
        .emplace_back(to_json(handle.place()))
        .update({{"api", handle.api}, {"count", handle.count}, {"thread", handle.thread}});
  }
  for (const Summary& summary : threads) report["threads"].push_back(to_json(summary));
  return report.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace bucle::doctor
