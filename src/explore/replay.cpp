#include <unistd.h>

#include "engine/output.h"
#include "engine/wording.h"
#include "explore/explore.h"
#include "explore/refusal.h"
#include "explore/scratch.h"
#include "explore/steered_run.h"

namespace bucle::explore {
namespace {

void print_awaits(const std::vector<std::string>& awaits) {
  for (const std::string& await : awaits) {
    engine::write_fully(STDERR_FILENO, "bucle: still awaiting: " + engine::printable(await) + "\n");
  }
}

}  // namespace

int replay(const std::string& token, engine::Host host, const engine::Launch& launch,
           std::vector<std::string> v8_flags, std::vector<engine::Tool*> tools) {
  const auto plan = Plan::parse(token);
  if (!plan) return refuse(plan.error());
  const RunFolder folder{launch};
  folder.adopt();
  // These outlive this call, since other threads may still use them as the process ends.
  static auto* const run = new SteeredRun{*plan, std::move(v8_flags)};
  run->name_awaits();
  run->follow(*plan);
  // Last, so that it stands between the loop and another tool's observer.
  tools.push_back(run);
  static engine::Session session{launch, run->world(), std::move(tools)};
  const int exit_code = host(session);
  const std::string missing = run->missing_operation();
  if (missing.empty()) {
    if (exit_code != 0) print_awaits(run->awaits());
    return exit_code;
  }
  return refuse("the token no longer fits this program, so this was not the run that it names.\n" +
                ("It needs " + missing + ", which did not occur. Explore again for a new token."));
}

}  // namespace bucle::explore
