#include "engine/thread.h"

#include <pthread.h>

#include <cstring>
#include <list>
#include <mutex>

#include "engine/binding.h"
#include "engine/message_port.h"
#include "engine/tap.h"

namespace bucle::engine {
namespace {

constexpr int kExitTerminated = 1;
// The stack that lies beyond JavaScript's limit, for V8's runtime and for bindings.
constexpr std::size_t kStackReserve = std::size_t{512} << 10;

// What a thread tells its parent: an answer to an errand, or else its exit.
struct News {
  std::optional<std::string> answer;
  int exit_code = 0;
  bool out_of_memory = false;
};

}  // namespace

struct Thread::Shared {
  std::mutex mutex;
  Realm* realm = nullptr;  // Set while the program can still be stopped.
  bool terminated = false;
  bool finished = false;  // The program has ended and the tools have detached.
  bool parent_waits = false;
  std::vector<Errand> errands;

  loop::Loop* parent_loop = nullptr;
  std::shared_ptr<io::Mailbox> parent_mailbox;
  std::weak_ptr<Reporter> reporter;

  void report(News news);

  void terminate() {
    const std::scoped_lock lock{mutex};
    terminated = true;
    if (realm != nullptr) realm->stop(kExitTerminated);
  }
};

namespace {

// A realm's place among the threads.
struct Family {
  std::shared_ptr<Thread::Shared> self;  // Null on the main thread.
  std::list<std::shared_ptr<Thread::Shared>> children;
  ChannelEnd to_parent;
};

}  // namespace

class Thread::Reporter final : public loop::MessageSource {
 public:
  Reporter(Realm& realm, Thread& thread, Callback listener)
      : realm_{realm},
        thread_{&thread},
        listener_{std::move(listener)},
        cause_{realm.loop().announce(loop::StepKind::kMessage, "Worker")},
        keep_alive_{realm.loop().registry(), "Worker", cause_},
        child_{children().insert(children().end(), thread.shared_)} {
    thread.pin();
  }

  void add(News news) { news_.push(std::move(news)); }
  Realm& realm() { return realm_; }
  loop::KeepAlive& keep_alive() { return keep_alive_; }

  Callback leave() {
    if (thread_ != nullptr) {
      children().erase(child_);
      keep_alive_.release();
      realm_.loop().retract(cause_);
      thread_ = nullptr;
    }
    return std::move(listener_);
  }

 private:
  decltype(Family::children)& children() { return realm_.state<Family>().children; }
  std::size_t waiting(bool) override { return thread_ != nullptr ? news_.size() : 0; }
  loop::Cause cause(std::size_t) override { return cause_; }

  void deliver() override {
    const News news = news_.take();
    if (!news.answer) {
      thread_->unpin();
      return leave()(news.exit_code, news.out_of_memory);
    }
    const v8::HandleScope scope{realm_.isolate()};
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(news.answer->data());
    listener_(copy_to_js(realm_.isolate(), {bytes, news.answer->size()}));
  }

  Realm& realm_;
  Thread* thread_;
  Callback listener_;
  loop::Cause cause_;
  loop::KeepAlive keep_alive_;
  decltype(Family::children)::iterator child_;
  loop::Fifo<News> news_;
};

void Thread::Shared::report(News news) {
  parent_mailbox->send([&loop = *parent_loop, weak = reporter, news = std::move(news)]() mutable {
    if (auto alive = weak.lock()) {
      alive->add(std::move(news));
      loop.offer(std::move(alive));
    }
  });
}

namespace {

void run_errands(Realm& realm) {
  Thread::Shared& shared = *realm.state<Family>().self;
  std::vector<Thread::Errand> errands;
  {
    const std::scoped_lock lock{shared.mutex};
    errands.swap(shared.errands);
  }
  const v8::HandleScope scope{realm.isolate()};
  for (Thread::Errand& errand : errands) shared.report({errand(realm)});
}

void request_errands(Realm& realm) {
  // Whichever comes first: a busy thread is interrupted, and a sleeping one is woken.
  realm.isolate()->RequestInterrupt(
      [](v8::Isolate*, void* self) { run_errands(*static_cast<Realm*>(self)); }, &realm);
  realm.port().mailbox()->send([&realm] {
    if (!realm.stopping()) realm.loop().post({[&realm] { run_errands(realm); }});
  });
}

// Everything that the new thread owns, and its whole life.
struct Life {
  ThreadPlan plan;
  Session session;
  io::Seat seat;
  std::shared_ptr<Thread::Shared> shared;
  bool out_of_memory = false;
  loop::Cause cause = Tap::current != nullptr ? Tap::current->sent("new thread") : loop::kNoCause;

  Life(Realm& parent, ThreadPlan given, std::shared_ptr<Thread::Shared> with_parent)
      : plan{std::move(given)},
        session{parent.session().with(plan.launch)},
        seat{session.world.add_thread()},
        shared{std::move(with_parent)} {}

  static void* live(void* self) {
    std::unique_ptr<Life>{static_cast<Life*>(self)}->live();
    return nullptr;
  }

  void live() {
    Tap::started_by = cause;
    const std::unique_ptr<loop::Loop> loop = plan.make_loop(seat.seams());
    const auto stack_top = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
    Realm realm{plan.image, session, *loop, *seat.port, plan.constraints};
    realm.isolate()->SetStackLimit(stack_top - plan.stack_bytes);
    realm.isolate()->AddNearHeapLimitCallback(on_full_heap, this);
    realm.state<Family>().self = shared;
    realm.state<Family>().to_parent = std::move(plan.end);
    admit_parent(realm);
    const int exit_code = plan.run(realm);
    mark_finished();
    // The parent hears of the exit only when the thread's sockets, files and ports have closed.
    realm.release_resources();
    shared->report({.exit_code = exit_code, .out_of_memory = out_of_memory});
    seat.port->yield();
  }

  void admit_parent(Realm& realm) const {
    const std::scoped_lock lock{shared->mutex};
    shared->realm = &realm;
    if (shared->terminated) realm.stop(kExitTerminated);
    if (!shared->errands.empty()) request_errands(realm);
  }

  void mark_finished() const {
    const std::scoped_lock lock{shared->mutex};
    shared->finished = true;
    if (!shared->parent_waits) return;
    shared->parent_mailbox->send([&loop = *shared->parent_loop] { loop.post({[] {}}); });
  }

  // V8 ends the process unless it gets more room, and one allocation can be as large as this.
  // The program stops before it can use the rest.
  static std::size_t on_full_heap(void* self, std::size_t limit, std::size_t) {
    constexpr std::size_t kRoomToStop = std::size_t{4} << 30;
    Realm& realm = *Realm::current();
    if (!realm.stopping()) {
      static_cast<Life*>(self)->out_of_memory = true;
      realm.stop(kExitTerminated);
    }
    return limit + kRoomToStop;
  }
};

// Returns zero or an errno. The thread then owns `life`.
int spawn(Life* life) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  int status = pthread_attr_setstacksize(&attributes, life->plan.stack_bytes + kStackReserve);
  pthread_t thread;
  if (status == 0) status = pthread_create(&thread, &attributes, Life::live, life);
  pthread_attr_destroy(&attributes);
  return status;
}

}  // namespace

Result<std::unique_ptr<Thread>> Thread::start(Realm& parent, ThreadPlan plan, Callback listener) {
  auto thread = std::make_unique<Thread>();
  Shared& shared = *(thread->shared_ = std::make_shared<Shared>());
  shared.parent_loop = &parent.loop();
  shared.parent_mailbox = parent.port().mailbox();
  shared.reporter = thread->reporter_ =
      std::make_shared<Reporter>(parent, *thread, std::move(listener));

  auto* life = new Life{parent, std::move(plan), thread->shared_};
  if (const int status = spawn(life); status != 0) {
    life->seat.port->close();
    delete life;
    return fail("ERR_WORKER_INIT_FAILED",
                std::string{"Worker initialization failure: "} + std::strerror(status));
  }
  parent.port().yield();
  return thread;
}

Thread::~Thread() { reporter_->leave(); }

void Thread::terminate() {
  shared_->terminate();
  reporter_->realm().port().yield();
}

void Thread::ask(Errand errand) {
  {
    const std::scoped_lock lock{shared_->mutex};
    shared_->errands.push_back(std::move(errand));
    if (shared_->realm != nullptr) request_errands(*shared_->realm);
  }
  reporter_->realm().port().yield();
}

bool Thread::peek(const std::function<void(Realm&)>& visit) {
  const std::scoped_lock lock{shared_->mutex};
  if (shared_->realm != nullptr) visit(*shared_->realm);
  return shared_->realm != nullptr;
}

loop::KeepAlive& Thread::keep_alive() { return reporter_->keep_alive(); }

bool finish_threads(Realm& realm) {
  const Family& family = realm.state<Family>();
  if (family.self) {
    const std::scoped_lock lock{family.self->mutex};
    family.self->realm = nullptr;
  }
  realm.isolate()->CancelTerminateExecution();
  for (const auto& child : family.children) child->terminate();
  for (const auto& child : family.children) {
    const auto is_running = [&child] {
      const std::scoped_lock lock{child->mutex};
      child->parent_waits = true;
      return !child->finished;
    };
    while (is_running()) realm.loop().clock().wait(realm.port(), loop::kNever);
  }
  return !family.children.empty();
}

namespace {

std::unique_ptr<PortHandle> take_parent_port(Realm& realm) {
  return std::make_unique<PortHandle>(realm, std::move(realm.state<Family>().to_parent));
}

std::uint32_t next_id() {
  static std::atomic<std::uint32_t> last = 0;
  return ++last;
}

void terminate(Thread& thread) { thread.terminate(); }
void set_referenced(Thread& thread, bool held) { thread.keep_alive().set_referenced(held); }

const BindingModule kThreads{"threads",
                             {bind<take_parent_port>("takeParentPort"), bind<next_id>("nextId"),
                              bind<terminate>("terminate"), bind<set_referenced>("setReferenced")}};

}  // namespace
}  // namespace bucle::engine
