#include "explore/steered_run.h"

// OpenSSL 3 still honours a RAND_METHOD, and has no simpler way to replace its generator.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/rand.h>
#include <unistd.h>

#include <filesystem>

#include "engine/binding.h"
#include "engine/frames.h"
#include "engine/output.h"
#include "engine/pending_awaits.h"
#include "engine/platform.h"

namespace bucle::explore {
namespace {

using engine::Realm;
using loop::StepKind;

constexpr std::string_view kProbe = "internal/explore/probe";
SteeredRun* the_run = nullptr;

void seed_openssl(std::uint32_t seed) {
  static std::mt19937_64 random{seed};
  static RAND_METHOD method{};
  random.seed(seed);
  method.bytes = method.pseudorand = [](unsigned char* bytes, int count) {
    std::generate_n(bytes, count, [] { return static_cast<unsigned char>(random()); });
    return 1;
  };
  method.status = [] { return 1; };
  RAND_set_rand_method(&method);
}

// Where a write to `path` lands, even through a link to a file that does not exist yet.
std::string destination_of(std::filesystem::path path) {
  namespace fs = std::filesystem;
  constexpr int kMostLinks = 40;
  std::error_code ignored;
  for (int links = 0; links < kMostLinks; ++links) {
    path = fs::weakly_canonical(fs::absolute(path, ignored), ignored);
    if (!fs::is_symlink(path, ignored)) break;
    path = path.parent_path() / fs::read_symlink(path, ignored);
  }
  return path;
}

// Tells the director of a loop's steps, and passes everything on to the observer that was there.
class Witness final : public loop::Observer {
 public:
  explicit Witness(Realm& realm) : loop_{realm.loop()}, next_{loop_.observer()} {
    loop_.set_observer(this);
  }
  void leave() { loop_.set_observer(next_); }

  loop::Cause scheduled(StepKind kind, std::string_view label) override {
    const loop::Cause cause = next_ != nullptr ? next_->scheduled(kind, label) : ++last_cause_;
    if (is_named(kind)) origins_[cause] = the_run->locate(label);
    return cause;
  }

  void cancelled(loop::Cause cause) override {
    if (next_ != nullptr) next_->cancelled(cause);
  }

  void began(StepKind kind, loop::Cause cause) override {
    if (const auto origin = origins_.find(cause); is_named(kind) && origin != origins_.end()) {
      the_run->places().resume_from(the_run->place_of(origin->second));
      // The simulation has told of I/O already, as an event.
      if (kind != StepKind::kIo) the_run->stepped(origin->second);
      if (kind == StepKind::kTimer) origins_.erase(origin);
    }
    if (next_ != nullptr) next_->began(kind, cause);
  }

  void ended() override {
    if (next_ != nullptr) next_->ended();
  }

  void entered(loop::Phase phase) override {
    if (next_ != nullptr) next_->entered(phase);
  }

 private:
  // The others are announced only while a trace is taken, and names must not depend on that.
  static bool is_named(StepKind kind) {
    return kind != StepKind::kTick && kind != StepKind::kMicrotask &&
           kind != StepKind::kImmediate && kind != StepKind::kScript && kind != StepKind::kEvent;
  }

  loop::Loop& loop_;
  loop::Observer* next_;
  loop::Cause last_cause_ = loop::kNoCause;
  std::unordered_map<loop::Cause, Director::Origin> origins_;
};

std::uint32_t here() { return the_run->places().here(); }
void resume_from(std::uint32_t place) { the_run->places().resume_from(place); }
void note_error(std::string message, std::optional<std::string> script, std::optional<int> line) {
  the_run->note_error(
      std::move(message),
      script ? engine::short_place(engine::path_of_script(*script), line.value_or(0)) : "");
}

const engine::BindingModule kBindings{
    "explore",
    {engine::bind<here>("here"), engine::bind<resume_from>("resumeFrom"),
     engine::bind<note_error>("noteError")}};

}  // namespace

SteeredRun::SteeredRun(const Plan& plan, std::vector<std::string> v8_flags)
    : world_{*this, plan.seed, plan.latency} {
  the_run = this;
  // V8 takes zero to mean "no seed".
  v8_flags.push_back("--random-seed=" + std::to_string(plan.seed % INT32_MAX + 1));
  engine::start_engine(v8_flags, engine::Threads::kNone);
  seed_openssl(plan.seed);
}

void SteeredRun::confine(std::string folder, std::move_only_function<void()> refuse) {
  folder_ = std::move(folder);
  refuse_ = std::move(refuse);
}

void SteeredRun::name_awaits() {
  names_awaits_ = true;
  if (main_ != nullptr) engine::track_awaits(*main_);
}

void SteeredRun::attach(Realm& realm, std::string_view name) {
  if (name == "main") main_ = &realm;
  realm.state<Witness>();
  realm.call(kProbe, "install", {to_js(realm, name == "main")});
  if (names_awaits_) engine::track_awaits(realm);
}

void SteeredRun::detach(Realm& realm) {
  realm.state<Witness>().leave();
  if (names_awaits_) {
    for (const engine::Frames& stack : engine::pending_awaits(realm)) {
      const engine::Frame& await = stack.front();
      record_.awaits.push_back((await.function.empty() ? "" : await.function + " at ") +
                               engine::short_place(await.script, await.line));
    }
  }
  if (&realm != main_) return;
  Value modules;
  if (!realm.call("boot", "loadedModules").ToLocal(&modules)) return;
  record_.modules = *engine::Convert<std::vector<std::string>>::from(realm, modules);
}

Record SteeredRun::finish(int exit_code) {
  record_.stopped = main_->session().launch.stopped_at_limit(exit_code);
  record_.had_blocked_job = world_.pool().ever_blocked();
  summarize(record_);
  return record_;
}

void SteeredRun::note_error(std::string message, std::string site) {
  record_.error = std::move(message);
  record_.error_site = std::move(site);
}

Director::Origin SteeredRun::locate(std::string_view label) {
  record_.had_children |= label.starts_with("child_process.");
  return Director::locate(label);
}

void SteeredRun::stuck() {
  std::string holders;
  for (const loop::Registry::Entry& entry : main_->loop().registry().entries()) {
    if (entry.referenced && !holders.contains(entry.type)) {
      (holders += holders.empty() ? "" : ", ") += entry.type;
    }
  }
  note_error("the program would wait for ever: nothing is left to run" +
                 (holders.empty() ? "" : ", and the loop is held by " + holders),
             "stuck");
  engine::write_fully(STDERR_FILENO, "bucle: " + record_.error + "\n");
  main_->stop(kExitStuck);
}

void SteeredRun::will_write(std::string_view path) {
  if (!refuse_) return;
  for (const std::string_view harmless : {"/dev/null", "/dev/stdout", "/dev/stderr", "/dev/tty"}) {
    if (path == harmless) return;
  }
  const std::string target = destination_of(path);
  if (!(target + '/').starts_with(folder_ + '/')) trespass("writes to " + std::string{path});
}

void SteeredRun::will_connect_outside(std::string_view address) {
  record_.went_outside = true;
  if (refuse_) trespass("connects to " + std::string{address});
}

void SteeredRun::trespass(const std::string& deed) {
  const std::string place = places().describe(places().here());
  record_.refusal = (place.empty() ? "the program" : place) + ' ' + deed;
  refuse_();
}

}  // namespace bucle::explore
