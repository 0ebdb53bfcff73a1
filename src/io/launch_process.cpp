#include "io/launch_process.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

namespace bucle::io {
namespace {

std::vector<char*> to_pointers(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& each : strings) pointers.push_back(const_cast<char*>(each.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

// The paths to try, in order. The C library would search this process's PATH, not the child's.
std::vector<std::string> candidates_for(const Command& command) {
  if (command.file.contains('/')) return {command.file};
  constexpr std::string_view kName = "PATH=";
  const auto entry = std::ranges::find_if(
      command.env, [&](const std::string& each) { return each.starts_with(kName); });
  const std::string folders =
      entry != command.env.end() ? entry->substr(kName.size()) : "/usr/bin:/bin";
  std::vector<std::string> paths;
  for (std::size_t start = 0; start <= folders.size();) {
    const std::size_t end = std::min(folders.find(':', start), folders.size());
    paths.push_back((end > start ? folders.substr(start, end - start) : ".") + '/' + command.file);
    start = end + 1;
  }
  return paths;
}

// All that the child needs, made beforehand: it borrows the parent's memory, so it may neither
// allocate nor lock. Its functions return false with `errno` set.
struct Plan {
  const Command& command;
  std::vector<int> descriptors;
  int failure_pipe;
  std::vector<std::string> candidates = candidates_for(command);
  std::vector<char*> args = to_pointers(command.args);
  std::vector<char*> env = to_pointers(command.env);

  bool place_descriptors() {
    const int count = static_cast<int>(descriptors.size());
    // Sources move out of the way first, since one may lie where another has to go.
    const auto move_clear = [count](int& source) {
      if (source < 0 || source >= count) return true;
      const int moved = fcntl(source, F_DUPFD_CLOEXEC, count);
      if (moved >= 0) source = moved;
      return moved >= 0;
    };
    if (!move_clear(failure_pipe) || !std::ranges::all_of(descriptors, move_clear)) return false;
    for (int target = 0; target < count; ++target) {
      int source = descriptors[static_cast<std::size_t>(target)];
      const bool is_standard = target <= STDERR_FILENO;
      if (source < 0 && !is_standard) continue;
      if (source < 0) source = open("/dev/null", O_RDWR | O_CLOEXEC);
      if (source < 0 || dup2(source, target) < 0) return false;
      if (source == target) fcntl(target, F_SETFD, 0);
      if (is_standard) fcntl(target, F_SETFL, fcntl(target, F_GETFL) & ~O_NONBLOCK);
    }
    return true;
  }

  // Raw system calls, since the C library would make the parent's threads change too.
  bool change_identity() const {
    if (command.uid || command.gid) syscall(SYS_setgroups, 0, nullptr);
    return (!command.gid || syscall(SYS_setgid, *command.gid) == 0) &&
           (!command.uid || syscall(SYS_setuid, *command.uid) == 0);
  }

  void execute() const {
    for (int signal = 1; signal <= SIGSYS; ++signal) std::signal(signal, SIG_DFL);
    const sigset_t none{};
    sigprocmask(SIG_SETMASK, &none, nullptr);
    bool was_denied = false;
    for (const std::string& path : candidates) {
      // Unlike `execve`, this hands a script without "#!" to the shell.
      execvpe(path.c_str(), args.data(), env.data());
      was_denied |= errno == EACCES;
      if (errno != EACCES && errno != ENOENT && errno != ENOTDIR) return;
    }
    if (was_denied) errno = EACCES;
  }

  [[noreturn, gnu::noinline]] void become_child() {
    if (command.detached) setsid();
    if (place_descriptors() && (command.cwd.empty() || chdir(command.cwd.c_str()) == 0) &&
        change_identity()) {
      execute();
    }
    const int failure = errno;
    std::ignore = write(failure_pipe, &failure, sizeof failure);
    _exit(127);
  }
};

// A handler must not run in the child while it shares this thread's stack.
[[gnu::noinline]] int fork_with_signals_blocked(Plan& plan) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  // NOLINTBEGIN(bugprone-unsafe-functions,clang-analyzer-*fork): `Plan` keeps to its rules.
  const int pid = vfork();
  if (pid == 0) plan.become_child();
  // NOLINTEND(bugprone-unsafe-functions,clang-analyzer-*fork)
  const int outcome = pid < 0 ? -errno : pid;
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return outcome;
}

}  // namespace

OrErrno<int> launch_process(const Command& command, std::vector<int> descriptors) {
  // A successful `exec` closes this pipe, and a failure is written to it.
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return std::unexpected{-errno};
  Plan plan{command, std::move(descriptors), ends[1]};
  const int pid = fork_with_signals_blocked(plan);
  close(ends[1]);
  int failure = pid < 0 ? -pid : 0;
  if (pid > 0 && TEMP_FAILURE_RETRY(read(ends[0], &failure, sizeof failure)) > 0) {
    TEMP_FAILURE_RETRY(waitpid(pid, nullptr, 0));
  }
  close(ends[0]);
  if (failure != 0) return std::unexpected{-failure};
  return pid;
}

}  // namespace bucle::io
