#pragma once

#include <span>
#include <string_view>

namespace bucle::cli {

struct Option {
  enum Owner {
    kBucle,
    kNode,  // Also read from NODE_OPTIONS, and listed in `process.execArgv`.
    kV8,    // The same, and passed to the engine.
  };

  Owner owner;
  std::string_view name;
  std::string_view alias;
  std::string_view value;     // What `--help` calls its value. Empty for a switch.
  std::string_view commands;  // Those that take it, separated by spaces. Empty for all.
  std::string_view help;      // Empty to leave it out of `--help`.
};

std::span<const Option> options();

}  // namespace bucle::cli
