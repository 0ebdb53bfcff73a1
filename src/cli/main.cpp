#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "cli/command_line.h"
#include "cli/help.h"
#include "engine/cpu_profile_tool.h"
#include "engine/output.h"
#include "engine/platform.h"
#include "io/descriptors.h"
#include "io/system_world.h"
#include "node/host.h"
#include "node/identity.h"

namespace bucle::cli {
namespace {

constexpr int kExitWrongCall = 2;

int refuse(const std::string& reason) {
  engine::write_fully(STDERR_FILENO, "bucle: " + reason + "\nSee bucle --help.\n");
  return kExitWrongCall;
}

int print(const std::string& text) { return engine::write_fully(STDOUT_FILENO, text) == 0 ? 0 : 1; }

int run_command(const CommandLine& line) {
  const engine::Launch& launch = line.launch;
  if (launch.option("--help")) return print(help_for(line.command));
  if (launch.option("--version")) return print("v" + std::string{node::kNodeVersion} + "\n");
  if (line.command != "run") return refuse(line.command + " is not available");

  // These outlive this call, since other threads may still use them as the process ends.
  static io::SystemWorld world{launch.option("--clock") == "virtual" ? io::ClockKind::kVirtual
                                                                     : io::ClockKind::kReal};
  static engine::CpuProfileTool cpu_profiles;
  static engine::Session session{launch, world, {&cpu_profiles}, launch_for_worker};
  engine::start_engine(line.v8_flags);
  return node::run(session);
}

}  // namespace
}  // namespace bucle::cli

int main(int argc, char** argv) {
  using namespace bucle::cli;
  // A closed pipe or a full quota is an error for the program to handle, not the end of it.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  bucle::io::prepare_descriptors();
  const char* node_options = std::getenv("NODE_OPTIONS");
  const std::vector<std::string> words(argv, argv + argc);
  const auto line = parse_command_line(words, node_options != nullptr ? node_options : "");
  const int exit_code = line ? run_command(*line) : refuse(line.error());
  bucle::io::restore_descriptors();
  // No destructors run: nothing is buffered, and other threads may still be at work.
  std::_Exit(exit_code);
}
