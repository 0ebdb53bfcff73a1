// The run that a replay departs from, for a tool that shows the two side by side.
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "engine/output.h"
#include "engine/time_limit.h"
#include "explore/explore.h"
#include "explore/scratch.h"
#include "explore/steered_run.h"

namespace bucle::explore {
namespace {

constexpr unsigned kPatienceSeconds = 30;

void isolate_process(const RunFolder& folder) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setpgid(0, 0);
  alarm(kPatienceSeconds);
  folder.adopt();
  const int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
  for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) dup2(nowhere, standard);
}

}  // namespace

std::string run_natural_order(engine::Host host, const engine::Launch& launch,
                              std::vector<std::string> v8_flags, engine::Tool& tool,
                              const std::function<std::string(int exit_code)>& report) {
  const auto plan = Plan::parse(launch.option("--replay").value_or(""));
  if (!plan || (plan->departures() == 0 && plan->dice == 0)) return "";
  const Plan natural{plan->seed, plan->latency};
  const RunFolder folder{launch};
  const int answer = memory_file("report");
  const pid_t child = fork();
  if (child == 0) {
    isolate_process(folder);
    SteeredRun run{natural, std::move(v8_flags)};
    run.follow(natural);
    if (!launch.option("--allow-outside")) {
      run.confine(folder.path(), [&] {
        engine::write_fully(answer, run.finish(1).refusal + ", which needs --allow-outside");
        _exit(1);
      });
    }
    engine::TimeLimit time_limit;
    engine::Session session{launch, run.world(), {&tool, &time_limit, &run}};
    engine::write_fully(answer, report(host(session)));
    _exit(0);
  }

  int status = -1;
  if (child > 0) {
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    kill(-child, SIGKILL);  // The program's own children must not outlive their run.
  }
  std::string text = take_contents(answer);
  close(answer);
  if (status == 0) return text;
  const bool refused = WIFEXITED(status) && !text.empty();
  engine::write_fully(STDERR_FILENO, "bucle: the trace has no natural order to compare with: " +
                                         (refused ? text : "that run did not finish") + "\n");
  return "";
}

}  // namespace bucle::explore
