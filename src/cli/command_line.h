#pragma once

#include <expected>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/session.h"

namespace bucle::cli {

struct CommandLine {
  std::string command = "run";
  std::string token;  // For `replay`.
  engine::Launch launch;
  std::vector<std::string> v8_flags;
  engine::Tool* extra_tool = nullptr;  // For a program that embeds the command line.
};

// As in Node, options end at the program's file. An error is a sentence for the user.
std::expected<CommandLine, std::string> parse_command_line(std::span<const std::string> argv,
                                                           std::string_view node_options);

// For `Session::launch_for_worker`.
std::expected<engine::Launch, std::string> launch_for_worker(
    const engine::Launch& parent, const std::optional<std::vector<std::string>>& flags,
    const std::optional<std::string>& node_options);

}  // namespace bucle::cli
