#include "io/child.h"

#include <unistd.h>

#include <mutex>

#include "io/channel.h"

namespace bucle::io {
namespace {

// Makes the command's pipes. Their far ends take their places in `descriptors`.
int open_pipes(SystemNetwork& network, std::vector<int>& descriptors, Child::Pipes& pipes) {
  for (std::size_t index = 0; index < descriptors.size(); ++index) {
    const int kind = descriptors[index];
    if (kind != Command::kPipe && kind != Command::kChannel) continue;
    int ends[2];
    if (const int status = uv_socketpair(SOCK_STREAM, 0, ends, 0, 0)) return status;
    std::unique_ptr<SystemSocket> socket =
        kind == Command::kChannel
            ? std::make_unique<Channel>(network)
            : std::make_unique<SystemSocket>(network, Socket::Kind::kPipe, "child.stdio");
    socket->open(ends[0]);
    pipes[index] = std::move(socket);
    descriptors[index] = ends[1];
  }
  return 0;
}

OrErrno<int> start(SystemNetwork& network, const Command& command, Child::Pipes& pipes) {
  // A child gets the descriptors that it is given, and none that this process merely inherited.
  static std::once_flag once;
  std::call_once(once, uv_disable_stdio_inheritance);
  std::vector<int> descriptors = command.stdio;
  const int status = open_pipes(network, descriptors, pipes);
  const OrErrno<int> pid =
      status == 0 ? launch_process(command, descriptors) : std::unexpected{status};
  for (std::size_t index = 0; index < pipes.size(); ++index) {
    if (!pipes[index]) continue;
    close(descriptors[index]);
    if (pid.error_or(0) == UV_EMFILE || pid.error_or(0) == UV_ENFILE) pipes[index].reset();
  }
  return pid;
}

}  // namespace

Child::~Child() {
  if (reaper_) reaper_->forget(pid_);
  if (cause_ != loop::kNoCause) port_.system().loop().retract(cause_);
}

int Child::spawn(const Command& command, Pipes& pipes, Exited exited) {
  SystemPort& system = port_.system();
  pipes.resize(command.stdio.size());
  if (const int status = system.start_poller()) return status;
  std::shared_ptr<Reaper> reaper = Reaper::of(system);
  const OrErrno<int> pid = start(system.network(), command, pipes);
  if (!pid) return pid.error();
  pid_ = *pid;
  reaper_ = std::move(reaper);
  reaper_->watch(pid_, [this](Exit exit) { record_exit(exit); });
  exited_ = std::move(exited);
  origin_ = port_.name_operation("child_process.spawn");
  cause_ = system.loop().announce(loop::StepKind::kIo, "child_process.spawn");
  keep_alive_ = {system.loop().registry(), "ProcessWrap", cause_};
  in_flight_.emplace(system);
  inbox_.emplace(system.loop(), cause_);
  return 0;
}

void Child::record_exit(Exit exit) {
  // The process id is free again, so nothing may signal it from here on.
  reaper_.reset();
  in_flight_.reset();
  port_.pass_on(origin_, [this, exit] {
    inbox_->post([this, exit] {
      keep_alive_.release();
      std::exchange(exited_, nullptr)(exit);
    });
  });
}

int Child::kill(int signal) { return reaper_ ? uv_kill(pid_, signal) : UV_ESRCH; }

}  // namespace bucle::io
