#include "explore/runner.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "engine/convert.h"
#include "engine/output.h"
#include "engine/time_limit.h"
#include "explore/steered_run.h"

namespace bucle::explore {
namespace {

// A run that prints more than this is ended, like one that never ends.
constexpr off_t kMostOutput = 64L << 20;

struct Request {
  Runner::Terms terms;
  std::size_t token_size;
};

struct Reply {
  int status;
  bool killed;
  bool printed_too_much;
  loop::Duration took;
};

bool receive(int channel, void* data, std::size_t size) {
  return size == 0 ||
         TEMP_FAILURE_RETRY(recv(channel, data, size, MSG_WAITALL)) == static_cast<ssize_t>(size);
}

template <typename T>
std::string_view bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

// V8 keeps its heap out of child processes unless told otherwise.
void let_children_inherit_memory() {
  std::ifstream mappings{"/proc/self/maps"};
  for (std::string row; std::getline(mappings, row);) {
    char* rest = nullptr;
    const std::uintptr_t begin = std::strtoull(row.c_str(), &rest, 16);
    const std::uintptr_t end = std::strtoull(rest + 1, nullptr, 16);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel gives the address as text.
    madvise(reinterpret_cast<void*>(begin), end - begin, MADV_DOFORK);
  }
}

// Stops the host just before the program's first line and serves the search from there. Only the
// forked runs go on past `attach`.
class ForkServer final : public engine::Tool {
 public:
  ForkServer(SteeredRun& run, int channel, const RunFolder& folder, std::vector<std::string> warm)
      : run_{run}, channel_{channel}, folder_{folder}, warm_{std::move(warm)} {}

  void attach(engine::Realm& realm, std::string_view name) override {
    if (name != "main") return;
    for (const std::string& module : warm_) {
      Value id = to_js(realm, module);
      if (realm.loader()->Call(realm.context(), id, 1, &id).IsEmpty()) _exit(1);
    }
    let_children_inherit_memory();
    sigset_t unblocked;
    sigemptyset(&child_ended_);
    sigaddset(&child_ended_, SIGCHLD);
    sigprocmask(SIG_BLOCK, &child_ended_, &unblocked);

    for (Request request{}; receive(channel_, &request, sizeof request);) {
      std::string token(request.token_size, '\0');
      if (!receive(channel_, token.data(), token.size())) break;
      const pid_t child = fork();
      if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        setpgid(0, 0);
        close(channel_);
        sigprocmask(SIG_SETMASK, &unblocked, nullptr);
        if (!request.terms.jobs_may_block) run_.world().pool().assume_no_job_blocks();
        if (request.terms.names_awaits) run_.name_awaits();
        return run_.follow(*Plan::parse(token));
      }
      if (child < 0) break;
      const Reply reply = supervise(child, request.terms.patience);
      folder_.empty();
      engine::write_fully(channel_, bytes_of(reply));
    }
    _exit(0);
  }

  void detach(engine::Realm&) override {}

 private:
  static bool printed_too_much() {
    return size_of(STDOUT_FILENO) + size_of(STDERR_FILENO) > kMostOutput;
  }

  Reply supervise(pid_t child, loop::Duration patience) {
    const auto began = std::chrono::steady_clock::now();
    Reply reply{};
    while (waitpid(child, &reply.status, WNOHANG) == 0) {
      const timespec a_while{0, 50'000'000};
      if (sigtimedwait(&child_ended_, nullptr, &a_while) == SIGCHLD) continue;
      char probe = 0;
      const bool search_has_ended = recv(channel_, &probe, 1, MSG_DONTWAIT | MSG_PEEK) == 0;
      reply.killed = search_has_ended || std::chrono::steady_clock::now() - began > patience ||
                     printed_too_much();
      if (reply.killed) kill(child, SIGKILL);
    }
    kill(-child, SIGKILL);  // The program's own children must not outlive their run.
    reply.printed_too_much = printed_too_much();
    reply.took = std::chrono::steady_clock::now() - began;
    return reply;
  }

  SteeredRun& run_;
  int channel_;
  const RunFolder& folder_;
  std::vector<std::string> warm_;
  sigset_t child_ended_{};
};

[[noreturn]] void serve(const Subject& subject, const std::vector<std::string>& warm,
                        const RunFolder& folder, int channel, int record_file) {
  // Ctrl-C is for the search, which then closes the channel.
  setpgid(0, 0);
  std::signal(SIGINT, SIG_DFL);
  std::signal(SIGTERM, SIG_DFL);
  folder.adopt();
  SteeredRun run{subject.natural, subject.v8_flags};
  const auto end_run = [&run, record_file](int exit_code) {
    engine::write_fully(record_file, run.finish(exit_code).encode());
    _exit(exit_code);
  };
  if (!subject.allow_outside) run.confine(folder.path(), [&end_run] { end_run(1); });
  ForkServer server{run, channel, folder, warm};
  engine::TimeLimit time_limit;
  engine::Session session{subject.launch, run.world(), {&run, &server, &time_limit}};
  end_run(subject.host(session));
  std::unreachable();
}

}  // namespace

Runner::Runner(const Subject& subject, const std::vector<std::string>& warm, const Runner* first)
    : folder_{subject.launch},
      shown_folder_{first != nullptr ? first->folder_.path() : folder_.path()},
      out_{memory_file("stdout")},
      err_{memory_file("stderr")},
      record_{memory_file("record")} {
  int ends[2] = {-1, -1};
  socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends);
  pid_ = fork();
  if (pid_ == 0) {
    close(ends[0]);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(out_, STDOUT_FILENO);
    dup2(err_, STDERR_FILENO);
    serve(subject, warm, folder_, ends[1], record_);
  }
  close(ends[1]);
  channel_ = ends[0];
}

Runner::~Runner() {
  // Later runners hold copies of the descriptor, so closing it would not be heard.
  shutdown(channel_, SHUT_RDWR);
  if (pid_ > 0) TEMP_FAILURE_RETRY(waitpid(pid_, nullptr, 0));
  for (const int file : {channel_, out_, err_, record_}) close(file);
}

void Runner::start(const Plan& plan, Terms terms) {
  const std::string token = plan.token();
  engine::write_fully(channel_, std::string{bytes_of(Request{terms, token.size()})} + token);
}

Result Runner::finish() {
  Reply reply{};
  const bool answered = receive(channel_, &reply, sizeof reply);
  Result result{Record::decode(take_contents(record_)), take_contents(out_), take_contents(err_)};
  result.inconclusive = !answered || reply.killed || reply.printed_too_much;
  result.printed_too_much = reply.printed_too_much;
  result.took = reply.took;
  // As a shell reports it.
  result.exit_code =
      WIFSIGNALED(reply.status) ? 128 + WTERMSIG(reply.status) : WEXITSTATUS(reply.status);
  if (result.record.stopped) result.exit_code = 0;
  // Each runner has its own folder, which must not make two outcomes of one.
  for (std::string* text : {&result.out, &result.err, &result.record.error}) {
    for (std::size_t at = 0; (at = text->find(folder_.path(), at)) != std::string::npos; ++at) {
      text->replace(at, shown_folder_.size(), shown_folder_);
    }
  }
  return result;
}

}  // namespace bucle::explore
