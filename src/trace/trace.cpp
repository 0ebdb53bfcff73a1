#include "trace/trace.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstring>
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
constexpr int kExitWrongCall = 2;
constexpr std::string_view kPlaceholder = "__TRACE_JSON__";

// `status` is zero or a negative errno. Says whether all is well.
bool check(int status, const std::string& deed) {
  if (status >= 0) return true;
  engine::write_fully(STDERR_FILENO,
                      "bucle: cannot " + deed + ": " + std::strerror(-status) + "\n");
  return false;
}

// A file that an option names. It is opened before the run, so that a wrong name costs no run and
// the program may change its folder, and is emptied only when there is a trace to put in it.
class Destination {
 public:
  explicit Destination(std::optional<std::string> path) : path_{std::move(path)} {}
  explicit operator bool() const { return path_.has_value(); }

  bool open() {
    if (!path_) return true;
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
  for (const char letter : json) letter == '<' ? escaped += "\\u003c" : escaped += letter;
  return page.replace(page.find(kPlaceholder), kPlaceholder.size(), escaped);
}

Terminal terminal_at(int fd) {
  constexpr std::size_t kUsualWidth = 120;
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

}  // namespace

int trace(const engine::Launch& launch, const Runner& run, const Comparer& compare) {
  Destination html{launch.option("--html")};
  Destination perfetto{launch.option("--perfetto")};
  const bool wants_json = launch.option("--json").has_value();
  const bool reports = wants_json || (!html && !perfetto);
  const std::optional<std::string> viewer = html ? read_viewer() : "";
  if (!viewer || !html.open() || !perfetto.open()) return kExitWrongCall;

  // These outlive this call, since other threads may still use them as the process ends.
  static auto* const tracer = new Tracer{launch, reports};
  static auto* const interruption = new Interruption;
  const std::string natural = !html ? "" : compare(*tracer, [](int exit_code) {
    Run other = tracer->finish(exit_code);
    other.replay.clear();
    return to_json(other);
  });
  const int out = reports ? io::reserve_standard_output() : STDOUT_FILENO;
  const int exit_code = run({tracer, interruption});
  const Run recorded = tracer->finish(exit_code);
  if (recorded.threads.empty()) return exit_code;

  bool written = true;
  const std::string json = html || wants_json ? to_document(to_json(recorded), natural) : "";
  if (html) written &= html.write(embed(json, *viewer));
  if (perfetto) written &= perfetto.write(to_perfetto(recorded));
  if (reports) {
    const int status =
        engine::write_fully(out, wants_json ? json + '\n' : to_table(recorded, terminal_at(out)));
    // A reader such as `head` may leave early.
    written &= status == -EPIPE || check(status, "write the trace");
  }
  Interruption::pass_on();
  return written || exit_code != 0 ? exit_code : kExitFailed;
}

}  // namespace bucle::trace
