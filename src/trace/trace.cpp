#include "trace/trace.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "engine/output.h"
#include "engine/shared_file.h"
#include "io/descriptors.h"
#include "trace/formats.h"
#include "trace/interruption.h"
#include "trace/tracer.h"

namespace bucle::trace {
namespace {

constexpr int kExitFailed = 1;
constexpr std::string_view kPlaceholder = "__TRACE_JSON__";

// `status` is zero or a negative errno. Says whether all is well.
bool check(int status, const std::string& deed) {
  if (status >= 0) return true;
  engine::write_fully(STDERR_FILENO,
                      "bucle: cannot " + deed + ": " + std::strerror(-status) + "\n");
  return false;
}

// Leaving out the name after `--html` makes the program's name that of the output.
bool is_program(const std::filesystem::path& path, const engine::Launch& launch) {
  constexpr std::string_view kExtensions[] = {".js", ".cjs", ".mjs", ".jsx",
                                              ".ts", ".cts", ".mts", ".tsx"};
  std::error_code absent;
  if (!launch.args.empty() && equivalent(path, launch.args.front(), absent)) return true;
  return std::ranges::contains(kExtensions, path.extension().string()) && exists(path, absent);
}

// A file that an option names. It is opened before the run, so that a wrong name costs no run and
// the program may change its folder, and is emptied only when there is a trace to put in it.
class Destination {
 public:
  explicit Destination(std::optional<std::string> path) : path_{std::move(path)} {}
  explicit operator bool() const { return path_.has_value(); }

  bool open(const engine::Launch& launch) {
    if (!path_) return true;
    if (is_program(*path_, launch)) {
      engine::write_fully(STDERR_FILENO,
                          "bucle: the trace would overwrite the program " + *path_ + "\n");
      return false;
    }
    fd_ = ::open(path_->c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    return check(fd_ < 0 ? -errno : 0, "write " + *path_);
  }

  bool write(std::string_view text) const {
    // This fails for a pipe or a device, which has nothing to empty.
    std::ignore = ftruncate(fd_, 0);
    return check(engine::write_fully(fd_, text), "write " + path_.value_or(""));
  }

 private:
  std::optional<std::string> path_;
  int fd_ = -1;
};

std::optional<std::string> read_viewer() {
  const std::string path = engine::shared_file("viewer.html");
  const std::ifstream file{path};
  if (!check(file ? 0 : -errno, "read " + path)) return {};
  std::ostringstream page;
  page << file.rdbuf();
  return page.view().contains(kPlaceholder) || check(-EINVAL, "read " + path)
             ? std::optional{page.str()}
             : std::nullopt;
}

// Without a `<`, nothing in the JSON can end its script element.
std::string embed(std::string_view json, std::string page) {
  std::string escaped;
  escaped.reserve(json.size());
  for (std::size_t at = 0; (at = json.find('<')) != std::string_view::npos;
       json.remove_prefix(at + 1)) {
    (escaped += json.substr(0, at)) += "\\u003c";
  }
  escaped += json;
  return page.replace(page.find(kPlaceholder), kPlaceholder.size(), escaped);
}

Terminal terminal_at(int fd) {
  constexpr std::size_t kUsualWidth = 160;
  winsize size{};
  const bool is_terminal = ioctl(fd, TIOCGWINSZ, &size) == 0;
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
  };
  std::size_t width = size.ws_col;
  if (width == 0) width = std::min(std::strtoul(variable("COLUMNS"), nullptr, 10), 10'000UL);
  const bool color =
      is_terminal && *variable("NO_COLOR") == '\0' && std::strcmp(variable("TERM"), "dumb") != 0;
  return {width > 0 ? width : kUsualWidth, color};
}

// Everything that the command line asks to have written.
struct Report {
  Destination html;
  Destination perfetto;
  bool wants_json;
  std::string viewer;
  std::string natural;  // The JSON of the run to compare with.
  int out = STDOUT_FILENO;

  bool takes_standard_output() const { return wants_json || (!html && !perfetto); }

  bool write(const Run& run) const {
    bool written = true;
    const std::string json = html || wants_json ? to_document(to_json(run), natural) : "";
    if (html) written &= html.write(embed(json, viewer));
    if (perfetto) written &= perfetto.write(to_perfetto(run));
    if (!takes_standard_output()) return written;
    const int status =
        engine::write_fully(out, wants_json ? json + '\n' : to_table(run, terminal_at(out)));
    // A reader such as `head` may leave early.
    return (status == -EPIPE || check(status, "write the trace")) && written;
  }

  // Returns the command's exit code.
  int conclude(Tracer& tracer, int exit_code) const {
    const Run run = tracer.finish(exit_code);
    const bool written = run.threads.empty() || write(run);
    Interruption::pass_on();
    return written || exit_code != 0 ? exit_code : kExitFailed;
  }
};

}  // namespace

int trace(const engine::Launch& launch, const Runner& run, const Comparer& compare) {
  // These are never freed, since other threads may still use them as the process ends.
  static auto* const report =
      new Report{Destination{launch.option("--html")}, Destination{launch.option("--perfetto")},
                 launch.option("--json").has_value()};
  static auto* const tracer = new Tracer{launch, report->takes_standard_output()};
  static auto* const interruption = new Interruption{[](int exit_code) {
    exit_code = report->conclude(*tracer, exit_code);
    io::restore_descriptors();
    std::_Exit(exit_code);
  }};

  const std::optional<std::string> viewer = report->html ? read_viewer() : "";
  if (!viewer || !report->html.open(launch) || !report->perfetto.open(launch))
    return engine::kExitWrongCall;
  report->viewer = *viewer;
  if (report->html || report->wants_json) {
    report->natural = compare(*tracer, [](int exit_code) {
      Run other = tracer->finish(exit_code);
      other.replay.clear();
      return to_json(other);
    });
  }
  if (report->takes_standard_output()) report->out = io::reserve_standard_output();
  return report->conclude(*tracer, run({tracer, interruption}));
}

}  // namespace bucle::trace
