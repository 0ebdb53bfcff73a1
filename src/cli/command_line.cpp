#include "cli/command_line.h"

#include <algorithm>
#include <charconv>
#include <numeric>

#include "cli/options.h"
#include "loop/parse_duration.h"

namespace bucle::cli {
namespace {

using Words = std::span<const std::string>;
using Failure = std::unexpected<std::string>;

constexpr std::string_view kCommands[] = {"trace", "doctor", "explore", "replay", "test"};

bool is_option(const std::string& word) { return word.size() > 1 && word[0] == '-'; }

const Option* find_option(std::string name) {
  if (name == "-pe") name = "-p";
  std::ranges::replace(name, '_', '-');
  const auto all = options();
  const auto found = std::ranges::find_if(
      all, [&](const Option& option) { return option.name == name || option.alias == name; });
  return found == all.end() ? nullptr : &*found;
}

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::ranges::iota(row, 0U);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t at = 1; at < row.size(); ++at) {
      const std::size_t replaced = diagonal + (letter == to[at - 1] ? 0 : 1);
      diagonal = std::exchange(row[at], std::min({replaced, row[at] + 1, row[at - 1] + 1}));
    }
  }
  return row.back();
}

Failure unknown_option(const std::string& name) {
  const auto distance = [&](const Option& option) { return edit_distance(name, option.name); };
  const Option& nearest = *std::ranges::min_element(options(), {}, distance);
  const bool close = distance(nearest) <= std::max<std::size_t>(name.size() / 4, 2);
  return Failure{"unknown option " + name +
                 (close ? "; did you mean " + std::string{nearest.name} + "?" : "")};
}

// Why `value` will not do for `option`, or nothing.
std::string fault_in(const Option& option, const std::string& value) {
  const auto one_of = [&](std::initializer_list<std::string_view> names) {
    std::string listed;
    for (const std::string_view name : names) (listed += listed.empty() ? "" : ", ") += name;
    return std::ranges::contains(names, value) ? "" : "one of " + listed;
  };
  if (option.name == "--host") return one_of({"node", "browser", "electron"});
  if (option.name == "--clock") return one_of({"real", "virtual"});
  if (option.name == "--input-type") {
    return one_of({"commonjs", "module", "commonjs-typescript", "module-typescript"});
  }
  if (option.name == "--unhandled-rejections") {
    return one_of({"throw", "strict", "warn", "warn-with-error-code", "none"});
  }
  if (option.name == "--dns-result-order") return one_of({"verbatim", "ipv4first", "ipv6first"});
  if (option.value == "TIME" && !loop::parse_duration(value)) {
    return "a time such as 250ms or 3s, up to 100 years";
  }
  constexpr std::string_view kCounts[] = {"N", "KB", "MB", "BYTES", "MS", "MICROSECONDS"};
  if (std::ranges::contains(kCounts, option.value)) {
    std::int32_t count = -1;
    const char* end = value.data() + value.size();
    const auto [stop, error] = std::from_chars(value.data(), end, count);
    if (error == std::errc::result_out_of_range) return "a whole number up to 2147483647";
    if (stop != end || count < 0) return "a whole number";
  }
  return "";
}

// Reads the option at the front of `words`, and leaves `words` after it.
std::expected<void, std::string> read_option(Words& words, CommandLine& line, bool inherited) {
  const Words start = words;
  const std::size_t equals = words[0].starts_with("--") ? words[0].find('=') : std::string::npos;
  const std::string name = words[0].substr(0, equals);
  const Option* option = find_option(name);
  words = words.subspan(1);
  if (inherited && (option == nullptr || option->owner == Option::kBucle)) return {};
  if (option == nullptr) return unknown_option(name);
  if (!option->commands.empty() && !option->commands.contains(line.command)) {
    return Failure{name + " belongs to: " + std::string{option->commands}};
  }

  std::string value;
  if (equals != std::string::npos) {
    value = start[0].substr(equals + 1);
  } else if (option->name == "--print" && (words.empty() || find_option(words[0]) != nullptr)) {
    // Alone, it prints the value of `--eval` or of standard input.
  } else if (!option->value.empty()) {
    if (words.empty()) return Failure{name + " needs " + std::string{option->value}};
    value = words[0];
    words = words.subspan(1);
  }
  if (const std::string wanted = fault_in(*option, value); !wanted.empty()) {
    return Failure{name + " takes " + wanted + ", not \"" + value + "\""};
  }

  if (option->owner == Option::kV8) {
    line.v8_flags.push_back(std::string{option->name} + (option->value.empty() ? "" : "=" + value));
  }
  if (option->owner != Option::kBucle && !inherited) {
    line.launch.exec_argv.append_range(start.first(start.size() - words.size()));
  }
  line.launch.options.emplace_back(option->name, std::move(value));
  return {};
}

// Spaces separate words, except inside double quotes, where a backslash escapes.
std::vector<std::string> split_words(std::string_view text) {
  std::vector<std::string> words;
  bool quoted = false;
  bool in_word = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == ' ' && !quoted) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    if (text[at] == '"') {
      quoted = !quoted;
    } else {
      if (text[at] == '\\' && quoted && at + 1 < text.size()) ++at;
      words.back() += text[at];
    }
  }
  return words;
}

}  // namespace

std::expected<CommandLine, std::string> parse_command_line(Words argv,
                                                           std::string_view node_options) {
  CommandLine line;
  line.launch.argv0 = argv[0];
  Words words = argv.subspan(1);
  if (!words.empty() && std::ranges::contains(kCommands, words[0])) {
    line.command = words[0];
    words = words.subspan(1);
  }

  const std::vector<std::string> from_environment = split_words(node_options);
  for (Words rest = from_environment; !rest.empty();) {
    if (const auto read = read_option(rest, line, true); !read) {
      return Failure{"in NODE_OPTIONS, " + read.error()};
    }
  }

  std::vector<std::string>& args = line.launch.args;
  while (!words.empty()) {
    if (words[0] == "--") {
      words = words.subspan(1);
      break;
    }
    if (words[0] == "--test" && line.command == "run") line.command = "test";
    if (is_option(words[0])) {
      if (const auto read = read_option(words, line, false); !read) return Failure{read.error()};
      continue;
    }
    if (line.command == "replay" && line.token.empty()) {
      line.token = words[0];
    } else if (line.command == "test") {
      args.push_back(words[0]);  // Test files take no arguments, so options may follow them.
    } else {
      break;
    }
    words = words.subspan(1);
  }
  args.append_range(words);
  // Not an option, but read as one.
  line.launch.options.emplace_back("command", line.command);
  if (const auto limit = line.launch.option("--for")) {
    line.launch.limit = *loop::parse_duration(*limit);
  }
  return line;
}

std::expected<engine::Launch, std::string> launch_for_worker(
    const engine::Launch& parent, const std::optional<std::vector<std::string>>& flags,
    const std::optional<std::string>& node_options) {
  CommandLine line{.launch = parent};
  std::erase_if(line.launch.options, [&](const auto& option) {
    if (option.first == "--eval" || option.first == "--print") return true;
    const Option* known = find_option(option.first);
    return flags && known != nullptr && known->owner == Option::kNode;
  });
  std::vector<std::string> own = split_words(node_options.value_or(""));
  if (flags) own.append_range(*flags);
  for (Words rest = own; !rest.empty();) {
    const std::string name = rest[0].substr(0, rest[0].find('='));
    const Option* option = find_option(name);
    if (option != nullptr && option->owner != Option::kNode) {
      return Failure{name + " applies to the whole process"};
    }
    if (const auto read = read_option(rest, line, false); !read) return Failure{read.error()};
  }
  line.launch.exec_argv = flags.value_or(parent.exec_argv);
  return std::move(line.launch);
}

}  // namespace bucle::cli
