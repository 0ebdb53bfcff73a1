#include "io/child.h"

#include <mutex>

#include "io/channel.h"

namespace bucle::io {
namespace {

std::vector<char*> to_argv(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& each : strings) pointers.push_back(const_cast<char*>(each.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

uv_stdio_container_t plan_stdio(SystemNetwork& network, int stdio, std::unique_ptr<Stream>& pipe) {
  if (stdio >= 0) return {UV_INHERIT_FD, {.fd = stdio}};
  if (stdio == Command::kIgnore) return {UV_IGNORE};
  std::unique_ptr<SystemSocket> socket =
      stdio == Command::kChannel
          ? std::make_unique<Channel>(network)
          : std::make_unique<SystemSocket>(network, Socket::Kind::kPipe, "child.stdio");
  uv_stream_t* handle = socket->handle();
  pipe = std::move(socket);
  return {static_cast<uv_stdio_flags>(UV_CREATE_PIPE | UV_READABLE_PIPE | UV_WRITABLE_PIPE),
          {.stream = handle}};
}

}  // namespace

Child::~Child() {
  if (cause_ != loop::kNoCause) port_.system().loop().retract(cause_);
}

int Child::spawn(const Command& command, Pipes& pipes, Exited exited) {
  SystemPort& system = port_.system();
  pipes.resize(command.stdio.size());
  if (const int status = system.start_poller()) return status;
  std::vector<uv_stdio_container_t> stdio(pipes.size());
  for (std::size_t index = 0; index < pipes.size(); ++index) {
    stdio[index] = plan_stdio(system.network(), command.stdio[index], pipes[index]);
  }
  std::vector<char*> args = to_argv(command.args);
  std::vector<char*> env = to_argv(command.env);
  const uv_process_options_t options{
      .exit_cb =
          [](uv_process_t* handle, std::int64_t code, int signal) {
            static_cast<Child*>(handle->data)->record_exit({static_cast<int>(code), signal});
          },
      .file = command.file.c_str(),
      .args = args.data(),
      .env = env.data(),
      .cwd = command.cwd.empty() ? nullptr : command.cwd.c_str(),
      .flags = (command.detached ? 0U + UV_PROCESS_DETACHED : 0U) |
               (command.uid ? 0U + UV_PROCESS_SETUID : 0U) |
               (command.gid ? 0U + UV_PROCESS_SETGID : 0U),
      .stdio_count = static_cast<int>(stdio.size()),
      .stdio = stdio.data(),
      .uid = static_cast<uv_uid_t>(command.uid.value_or(0)),
      .gid = static_cast<uv_gid_t>(command.gid.value_or(0))};

  // A child gets the descriptors that it is given, and none that this process merely inherited.
  static std::once_flag once;
  std::call_once(once, uv_disable_stdio_inheritance);
  handle_ = allocate_handle<uv_process_t>(this);
  if (const int status = uv_spawn(system.poller(), handle_.get(), &options)) {
    handle_.reset();
    for (std::unique_ptr<Stream>& pipe : pipes) {
      if (pipe && pipe->descriptor() < 0) pipe.reset();
    }
    return status;
  }
  pid_ = handle_->pid;
  exited_ = std::move(exited);
  cause_ = system.loop().announce(loop::StepKind::kIo, "child_process.spawn");
  keep_alive_ = {system.loop().registry(), "ProcessWrap", cause_};
  in_flight_.emplace(system);
  inbox_.emplace(system.loop(), cause_);
  return 0;
}

void Child::record_exit(Exit exit) {
  // The process id is free again, so nothing may signal it from here on.
  handle_.reset();
  in_flight_.reset();
  inbox_->post([this, exit] {
    keep_alive_.release();
    std::exchange(exited_, nullptr)(exit);
  });
}

int Child::kill(int signal) { return handle_ ? uv_process_kill(handle_.get(), signal) : UV_ESRCH; }

}  // namespace bucle::io
