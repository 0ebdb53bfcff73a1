#include "cli/help.h"

#include <algorithm>

#include "cli/options.h"
#include "node/identity.h"

namespace bucle::cli {
namespace {

struct Command {
  std::string_view name, usage, purpose, example;
};

// clang-format off
constexpr Command kCommands[] = {
    {"run", "bucle [options] FILE [args...]", "run a Node program or a web page", "bucle --clock virtual retry.js"},
    {"trace", "bucle trace [options] FILE", "show every step of the loop", "bucle trace app.js                     # a table of the steps\n  bucle trace --html trace.html app.js   # a page that steps through them"},
    {"doctor", "bucle doctor [options] FILE", "name what blocks, starves or holds the loop", "bucle doctor --for 10s server.js"},
    {"explore", "bucle explore [options] FILE", "run under many legal orders; list each outcome", "bucle explore --runs 5000 cache.js"},
    {"replay", "bucle replay TOKEN [options] FILE", "run one explored order again", "bucle replay TOKEN cache.js   # with a token that explore printed"},
    {"test", "bucle test [options] [FILES...]", "run node:test files", "bucle test --explore test/cache.test.js"},
};
// clang-format on

std::string row(std::string left, std::string_view right) {
  left.resize(std::max<std::size_t>(left.size() + 2, 36), ' ');
  return "  " + left + std::string{right} + "\n";
}

}  // namespace

std::string help_for(std::string_view name) {
  std::string text = "bucle " + std::string{node::bucle_version()} +
                     ", a JavaScript runtime whose event loop can be seen and steered\n\nUsage:\n";
  for (const Command& command : kCommands) {
    if (name == "run" || name == command.name)
      text += row(std::string{command.usage}, command.purpose);
  }
  text += "\nOptions:\n";
  for (const Option& option : options()) {
    if (option.help.empty() || !(option.commands.empty() || option.commands.contains(name)))
      continue;
    // Every command takes these, since a test file can be run like any other.
    if (option.name.starts_with("--test") && name != "test") continue;
    const std::string alias = option.alias.empty() ? "" : std::string{option.alias} + ", ";
    text += row(alias + std::string{option.name} + " " + std::string{option.value}, option.help);
  }
  const Command& command = *std::ranges::find(kCommands, name, &Command::name);
  return text + "\nExample:\n  " + std::string{command.example} + "\n";
}

}  // namespace bucle::cli
