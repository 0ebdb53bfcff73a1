// Child processes and their message channels.
#include "io/blocking_child.h"
#include "io/channel.h"
#include "node/byte_strings.h"
#include "node/socket_resource.h"

namespace bucle::node {
namespace {

using engine::bind;
using engine::Realm;
using Strings = std::vector<std::string>;

struct CommandResource final : engine::Resource {
  io::Command command;
};

std::unique_ptr<CommandResource> describe(std::string file, Strings args, Strings env,
                                          std::string cwd, std::vector<int> stdio, bool detached,
                                          std::optional<int> uid, std::optional<int> gid) {
  auto resource = std::make_unique<CommandResource>();
  resource->command = {std::move(file),
                       std::move(args),
                       std::move(env),
                       std::move(cwd),
                       std::move(stdio),
                       detached,
                       uid,
                       gid};
  return resource;
}

// Pinned while the child runs.
struct ChildResource final : engine::Resource {
  explicit ChildResource(io::Port& port) : child{port} {}
  io::Child child;
};

engine::Record spawn(Realm& realm, CommandResource& described, engine::Callback exited) {
  auto resource = std::make_unique<ChildResource>(realm.port());
  io::Child::Pipes pipes;
  const int status = resource->child.spawn(
      described.command, pipes,
      [&running = *resource, exited = std::move(exited)](io::Child::Exit exit) {
        running.unpin();
        exited(exit.code, exit.signal);
      });
  if (status == 0) resource->pin();
  std::vector<Value> sockets;
  for (std::unique_ptr<io::Stream>& pipe : pipes) {
    sockets.push_back(
        to_js(realm, pipe ? std::make_unique<SocketResource>(realm, std::move(pipe)) : nullptr));
  }
  const int pid = resource->child.pid();
  return engine::Record{realm}
      .set("status", status)
      .set("pid", pid)
      .set("pipes", sockets)
      .set("child", std::move(resource));
}

int kill(ChildResource& resource, int signal) { return resource.child.kill(signal); }

void set_referenced(ChildResource& resource, bool referenced) {
  resource.child.set_referenced(referenced);
}

engine::Record run(Realm& realm, CommandResource& described, std::optional<engine::Bytes> input,
                   std::optional<double> timeout, std::optional<std::size_t> max_output,
                   int kill_signal) {
  const io::ChildReport report =
      io::run_child(described.command, chars_of(input.value_or(engine::Bytes{})),
                    {timeout ? loop::from_ms(*timeout) : loop::kNever,
                     max_output.value_or(SIZE_MAX), kill_signal});
  std::vector<Value> output;
  output.reserve(report.output.size());
  for (const std::string& text : report.output) output.emplace_back(bytes_to_js(realm, text));
  engine::Record record{realm};
  if (report.exit) record.set("code", report.exit->code).set("signal", report.exit->signal);
  return record.set("pid", report.pid).set("error", report.error).set("output", output);
}

Value open_channel(Realm& realm, int descriptor) {
  io::SystemPort& system = realm.port().system();
  if (const int status = system.start_poller()) return to_js(realm, status);
  auto channel = std::make_unique<io::Channel>(system.network());
  if (const int status = channel->open(descriptor)) return to_js(realm, status);
  return to_js(realm, std::make_unique<SocketResource>(realm, std::move(channel)));
}

// lib/ passes only what `spawn` or `open_channel` made as a channel.
io::Channel* channel_of(SocketResource& socket) {
  return static_cast<io::Channel*>(socket.stream());
}

int attach(SocketResource& socket, int descriptor) {
  io::Channel* channel = channel_of(socket);
  return channel != nullptr ? channel->attach(descriptor) : UV_EBADF;
}

int take_attachment(SocketResource& socket) {
  io::Channel* channel = channel_of(socket);
  return channel != nullptr ? channel->take_attachment() : UV_EBADF;
}

const engine::BindingModule kChildProcess{
    "child_process",
    {bind<describe>("describe"), bind<spawn>("spawn"), bind<kill>("kill"),
     bind<set_referenced>("setReferenced"), bind<run>("run"), bind<open_channel>("openChannel"),
     bind<attach>("attach"), bind<take_attachment>("takeAttachment")}};

}  // namespace
}  // namespace bucle::node
