#include "cli/commands.h"

#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "cli/command_line.h"
#include "cli/help.h"
#include "doctor/doctor.h"
#include "engine/cpu_profile_tool.h"
#include "engine/output.h"
#include "engine/platform.h"
#include "engine/time_limit.h"
#include "explore/explore.h"
#include "io/descriptors.h"
#include "io/system_world.h"
#include "io/virtual/virtual_world.h"
#include "node/host.h"
#include "node/identity.h"
#include "trace/trace.h"
#include "web/host.h"

namespace bucle::cli {
namespace {

int refuse(const std::string& reason) {
  engine::write_fully(STDERR_FILENO, "bucle: " + reason + "\nSee bucle --help.\n");
  return engine::kExitWrongCall;
}

int print(const std::string& text) { return engine::write_fully(STDOUT_FILENO, text) == 0 ? 0 : 1; }

int run_host(engine::Session& session) {
  session.launch_for_worker = launch_for_worker;
  if (session.launch.option("--host") == "electron") return node::run(session, "electron");
  return web::is_wanted(session.launch) ? web::run(session) : node::run(session);
}

// Runs the program once, in the world that the command line asks for.
int run_watched(const CommandLine& line, std::vector<engine::Tool*> tools) {
  const engine::Launch& launch = line.launch;
  // Nothing here is freed, since other threads may still use it as the process ends.
  static auto* const time_limit = new engine::TimeLimit;
  static auto* const cpu_profiles = new engine::CpuProfileTool;
  tools.insert(tools.end(), {cpu_profiles, time_limit});
  if (line.extra_tool != nullptr) tools.push_back(line.extra_tool);
  if (const auto token = line.token.empty() ? launch.option("--replay") : line.token) {
    return explore::replay(*token, run_host, launch, line.v8_flags, std::move(tools));
  }
  static io::World* const world =
      launch.option("--clock") == "virtual"
          ? static_cast<io::World*>(new io::VirtualWorld{loop::RealClock{}.origin()})
          : new io::SystemWorld;
  static engine::Session session{launch, *world, std::move(tools)};
  engine::start_engine(line.v8_flags);
  return run_host(session);
}

int run_traced(const CommandLine& line) {
  return trace::trace(
      line.launch, [&](auto tools) { return run_watched(line, std::move(tools)); },
      [&](engine::Tool& tool, const auto& report) {
        return explore::run_natural_order(run_host, line.launch, line.v8_flags, tool, report);
      });
}

// The runner only starts a process for each file. The clock and the limit are for those.
int run_tests(const CommandLine& line) {
  static engine::Launch launch = line.launch;
  launch.limit = loop::kNever;
  static engine::Session session{launch, *new io::SystemWorld, {}};
  engine::start_engine({});
  return run_host(session);
}

// V8 trusts its limit, so a stack that ends before it would crash where a RangeError is due.
bool make_room_for_stack(const std::string& kilobytes) {
  // Linux leaves at least 128 MB free for the main thread's stack to grow into.
  constexpr rlim_t kMost = 100 << 20;
  constexpr rlim_t kReserve = 1 << 20;
  const rlim_t wanted = std::stoul(kilobytes) << 10;
  rlimit limit{};
  getrlimit(RLIMIT_STACK, &limit);
  if (wanted + kReserve <= limit.rlim_cur) return true;
  limit.rlim_cur = wanted + kReserve;
  return wanted <= kMost && setrlimit(RLIMIT_STACK, &limit) == 0;
}

int run_command(const CommandLine& line) {
  const engine::Launch& launch = line.launch;
  if (launch.option("--help")) return print(help_for(line.command));
  if (launch.option("--version")) return print("v" + std::string{node::kNodeVersion} + "\n");
  if (const auto size = launch.option("--stack-size"); size && !make_room_for_stack(*size)) {
    return refuse("--stack-size " + *size + " is more than the stack can hold: raise ulimit -s");
  }
  if (line.command == "test") return run_tests(line);
  if (line.command == "run") return run_watched(line, {});

  const bool has_program = !launch.args.empty() || launch.option("--eval");
  if (line.command == "replay" && line.token.empty()) return refuse("replay needs a token");
  if (!has_program) return refuse(line.command + " needs a file to run");
  if (line.command == "doctor") {
    return doctor::examine(launch, [&](auto tools) { return run_watched(line, std::move(tools)); });
  }
  if (line.command == "explore") return explore::explore(run_host, launch, line.v8_flags);
  if (line.command == "replay") return run_watched(line, {});
  return run_traced(line);
}

}  // namespace

void run(const std::vector<std::string>& words, engine::Tool* extra) {
  // A closed pipe or a full quota is an error for the program to handle, not the end of it.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  io::prepare_descriptors();
  const char* node_options = std::getenv("NODE_OPTIONS");
  auto line = parse_command_line(words, node_options != nullptr ? node_options : "");
  if (line) line->extra_tool = extra;
  const int exit_code = line ? run_command(*line) : refuse(line.error());
  io::restore_descriptors();
  // No destructors run: nothing is buffered, and other threads may still be at work.
  std::_Exit(exit_code);
}

}  // namespace bucle::cli
