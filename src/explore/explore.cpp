#include "explore/explore.h"

#include <poll.h>
#include <unistd.h>
#include <uv.h>

#include <charconv>
#include <csignal>
#include <unordered_map>

#include "engine/output.h"
#include "explore/refusal.h"
#include "explore/report.h"
#include "explore/runner.h"
#include "explore/search.h"
#include "explore/shrink.h"
#include "loop/parse_duration.h"

namespace bucle::explore {
namespace {

using std::chrono::seconds;
using std::chrono::steady_clock;

constexpr std::size_t kMostFailuresShrunk = 8;
constexpr std::size_t kMostFailuresConfirmed = 200;

volatile std::sig_atomic_t interrupted = 0;

struct Settings {
  std::size_t runs;
  std::size_t jobs;
  Shard shard;
};

class Explorer {
 public:
  Explorer(Subject subject, Settings settings)
      : subject_{std::move(subject)},
        settings_{settings},
        terms_{seconds{30} + (subject_.launch.limit != loop::kNever ? subject_.launch.limit
                                                                    : loop::Duration{})} {}

  Report run() && {
    add_runner({});
    const Result natural = run_alone(subject_.natural);
    count(subject_.natural, natural);
    if (natural.inconclusive && interrupted == 0) report_.end = Report::End::kEndless;
    if (may_go_on()) {
      terms_ = {seconds{5} + 20 * natural.took, natural.record.had_blocked_job};
      warm_up(natural);
      search(natural);
    }
    report_.took = steady_clock::now() - began_;
    if (report_.end != Report::End::kRefused && interrupted == 0) settle_failures();
    if (interrupted != 0) report_.end = Report::End::kInterrupted;
    show_progress(true);
    return std::move(report_);
  }

 private:
  struct UnderWay {
    Search::Trial trial;
    Runner* runner = nullptr;
    std::optional<Result> result;
  };

  bool may_go_on() const {
    return report_.end == Report::End::kRuns && report_.runs < settings_.runs && interrupted == 0;
  }

  void add_runner(const std::vector<std::string>& warm) {
    const Runner* first = runners_.empty() ? nullptr : runners_.front().get();
    runners_.push_back(std::make_unique<Runner>(subject_, warm, first));
  }

  Result run_alone(const Plan& plan, bool names_awaits = false) {
    Runner::Terms terms = terms_;
    terms.names_awaits = names_awaits;
    pollfd answer{runners_.front()->descriptor(), POLLIN, 0};
    if (interrupted == 0) runners_.front()->start(plan, terms);
    while (interrupted == 0) {
      if (poll(&answer, 1, 100) > 0) return runners_.front()->finish();
    }
    return {.inconclusive = true};
  }

  // Runs start with the built-ins already loaded, provided that the program cannot tell.
  void warm_up(const Result& natural) {
    std::vector<std::string> warm = natural.record.modules;
    // The check is one more run, whose effects the user has not allowed for.
    if (subject_.allow_outside) return;
    runners_.clear();
    add_runner(warm);
    const Result again = run_alone(subject_.natural);
    if (again.inconclusive || again.outcome_key() != natural.outcome_key() ||
        again.record.order != natural.record.order) {
      runners_.clear();
      warm.clear();
    }
    while (runners_.size() < settings_.jobs) add_runner(warm);
  }

  // Trials are planned a fixed number ahead and learnt from in order, so the search does not
  // depend on which run ends first.
  void search(const Result& natural) {
    Search search{subject_.natural, natural.record, settings_.runs, settings_.shard};
    const std::size_t look_ahead = std::max<std::size_t>(8, 2 * settings_.jobs);
    std::vector<Runner*> idle;
    idle.reserve(runners_.size());
    for (const auto& runner : runners_) idle.push_back(runner.get());
    std::deque<UnderWay> window;
    while (may_go_on()) {
      while (window.size() < look_ahead && report_.runs + window.size() < settings_.runs) {
        std::optional<Search::Trial> trial = search.next();
        if (!trial) break;
        window.push_back({*std::move(trial)});
      }
      if (window.empty()) break;
      while (!window.front().result && interrupted == 0) advance(window, idle);
      if (!window.front().result) break;
      search.learn(window.front().trial, *window.front().result);
      count(window.front().trial.plan, *window.front().result);
      window.pop_front();
      show_progress(false);
    }
    if (report_.end == Report::End::kRuns && search.complete())
      report_.end = Report::End::kComplete;
  }

  // Gives each idle runner a trial, and waits until some run ends.
  void advance(std::deque<UnderWay>& window, std::vector<Runner*>& idle) {
    std::vector<pollfd> answers;
    for (UnderWay& each : window) {
      if (each.result) continue;
      if (each.runner == nullptr && !idle.empty()) {
        each.runner = idle.back();
        idle.pop_back();
        each.runner->start(each.trial.plan, terms_);
      }
      if (each.runner != nullptr) answers.push_back({each.runner->descriptor(), POLLIN, 0});
    }
    if (poll(answers.data(), answers.size(), 100) <= 0) return;
    for (auto answer = answers.begin(); UnderWay& each : window) {
      if (each.result || each.runner == nullptr || (answer++)->revents == 0) continue;
      each.result = each.runner->finish();
      idle.push_back(each.runner);
    }
  }

  void count(const Plan& plan, Result result) {
    if (!result.record.refusal.empty()) {
      report_.refusal = result.record.refusal;
      report_.end = Report::End::kRefused;
      return;
    }
    ++report_.runs;
    report_.had_children |= result.record.had_children;
    if (result.inconclusive) {
      ++report_.inconclusive;
      report_.printed_too_much |= result.printed_too_much;
      terms_.jobs_may_block = true;
      return;
    }
    if (result.failed() && report_.first_failure == 0) report_.first_failure = report_.runs;
    // A run that died by a signal left no record, but its plan repeats it as well.
    if (result.record.token.empty()) result.record.token = plan.token();
    const auto [known, is_new] =
        outcome_at_.try_emplace(result.outcome_key(), report_.outcomes.size());
    if (is_new) report_.outcomes.emplace_back();
    Outcome& outcome = report_.outcomes[known->second];
    if (outcome.count++ == 0 || departures_of(result) < outcome.departures) {
      set_example(outcome, std::move(result));
    }
  }

  static std::size_t departures_of(const Result& result) {
    return Plan::parse(result.record.token)->departures();
  }

  static void set_example(Outcome& outcome, Result result) {
    outcome.departures = departures_of(result);
    outcome.example = std::move(result);
    outcome.example.record.branches = {};
  }

  // Shrinks each failure, and runs it once more from its token.
  void settle_failures() {
    std::size_t settled = 0;
    for (Outcome& outcome : report_.outcomes) {
      if (!outcome.example.failed() || ++settled > kMostFailuresConfirmed) continue;
      if (settled <= kMostFailuresShrunk && !outcome.example.record.words.empty()) {
        set_example(outcome, shrink(outcome.example, [&](const Plan& p) { return run_alone(p); }));
      }
      const Result again = run_alone(*Plan::parse(outcome.example.record.token), true);
      outcome.repeats = interrupted != 0 || again.outcome_key() == outcome.example.outcome_key();
      if (outcome.repeats) outcome.example.record.awaits = again.record.awaits;
    }
  }

  void show_progress(bool clear) {
    const auto now = steady_clock::now();
    if (!on_terminal_ || (!clear && now - shown_at_ < loop::milliseconds{100})) return;
    shown_at_ = now;
    const std::string line = "run " + std::to_string(report_.runs) + " of " +
                             std::to_string(settings_.runs) +
                             ", outcomes: " + std::to_string(report_.outcomes.size()) +
                             (report_.first_failure != 0 ? ", a failure found" : "");
    engine::write_fully(STDERR_FILENO, "\r\x1b[K" + (clear ? "" : line));
  }

  Subject subject_;
  Settings settings_;
  Runner::Terms terms_;
  std::vector<std::unique_ptr<Runner>> runners_;
  Report report_;
  std::unordered_map<std::string, std::size_t> outcome_at_;
  steady_clock::time_point began_ = steady_clock::now();
  steady_clock::time_point shown_at_ = began_;
  bool on_terminal_ = isatty(STDERR_FILENO) != 0;
};

std::optional<Shard> parse_shard(std::string_view text) {
  Shard shard{0, 0};
  const char* end = text.data() + text.size();
  const char* slash = std::from_chars(text.data(), end, shard.index).ptr;
  if (slash == end || *slash != '/' || std::from_chars(slash + 1, end, shard.count).ptr != end) {
    return {};
  }
  return --shard.index < shard.count ? std::optional{shard} : std::nullopt;
}

}  // namespace

int explore(engine::Host host, const engine::Launch& launch, std::vector<std::string> v8_flags) {
  const auto number = [&](std::string_view name, std::size_t otherwise) {
    return launch.option(name)
        .transform([](const std::string& text) { return std::stoul(text); })
        .value_or(otherwise);
  };
  const std::optional<Shard> shard = parse_shard(launch.option("--shard").value_or("1/1"));
  if (!shard) return refuse("--shard takes I/N, with I from 1 to N, such as 2/4");
  const bool allow_outside = launch.option("--allow-outside").has_value();
  constexpr std::size_t kMostJobs = 256;
  const std::size_t cores = std::min<std::size_t>(uv_available_parallelism(), kMostJobs);
  const Settings settings{number("--runs", 1000), allow_outside ? 1 : number("--jobs", cores),
                          *shard};
  if (settings.runs == 0) return refuse("--runs must be at least 1");
  if (settings.jobs == 0 || settings.jobs > kMostJobs)
    return refuse("--jobs must be from 1 to 256");

  Plan natural{static_cast<std::uint32_t>(number("--seed", 1))};
  if (const auto latency = launch.option("--latency")) {
    natural.latency = std::min<loop::Duration>(
        std::chrono::ceil<loop::milliseconds>(*loop::parse_duration(*latency)),
        std::chrono::days{1});
  }
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int) { interrupted = 1; });

  const Report report =
      Explorer{{host, launch, std::move(v8_flags), natural, allow_outside}, settings}.run();
  const bool as_json = launch.option("--json").has_value();
  if (as_json || report.runs > report.inconclusive) {
    engine::write_fully(STDOUT_FILENO, as_json ? report.as_json() : report.as_text(launch));
  }
  if (!report.obstacle().empty()) return refuse(report.obstacle());
  return report.first_failure != 0 ? 1 : 0;
}

}  // namespace bucle::explore
