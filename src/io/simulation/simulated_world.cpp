#include "io/simulation/simulated_world.h"

namespace bucle::io {
namespace {

// Seed 1 begins at 2026-01-01T12:00:00Z, and each further seed a little more than an hour later.
loop::Duration epoch_for(std::uint32_t seed) {
  constexpr std::uint32_t kDistinctEpochs = 10'000;
  return std::chrono::seconds{1'767'268'800} +
         loop::milliseconds{3'671'003} * ((seed - 1) % kDistinctEpochs);
}

}  // namespace

class SimulatedWorld::ThreadPort final : public VirtualPort {
 public:
  explicit ThreadPort(SimulatedWorld& world)
      : VirtualPort{world},
        agenda_{world.agenda_},
        pool_{world.pool_},
        network_{*this, world.agenda_, world.switchboard_},
        origin_{pacer().locate(world.threads() == 1 ? "main" : "Worker")} {}

  ~ThreadPort() override { agenda_.withdraw(wake_); }

  void attach(loop::Loop& loop) override {
    VirtualPort::attach(loop);
    thread_ = &loop;
  }

  void finish_jobs() override {
    if (thread_ != nullptr) pool_.abandon(loop());
    for (const Agenda::Id id : real_news_) agenda_.withdraw(id);
  }

  void close() override {
    finish_jobs();
    VirtualPort::close();
  }

  void submit(Job job) override { pool_.submit(loop(), std::move(job)); }
  Network& network() override { return network_; }
  void will_write(std::string_view path) override { pacer().will_write(path); }
  void will_connect_outside(std::string_view to) override { pacer().will_connect_outside(to); }
  std::uint32_t name_operation(std::string_view label) override { return pacer().locate(label); }

  void pass_on(std::uint32_t origin, loop::Action record) override {
    const Pacer::Event event = pacer().name(EventKind::kExit, origin, false);
    real_news_.push_back(agenda_.offer(thread_, event, agenda_.now(), std::move(record)));
  }

  // Getting the processor is an event like any other, so a thread can be held back.
  bool wakes() {
    if (wake_ == Agenda::kNone) {
      const Pacer::Event event = pacer().name(EventKind::kWake, origin_, false);
      wake_ = agenda_.offer(&wake_, event, agenda_.now(), [this] { wake_ = Agenda::kNone; });
    }
    return agenda_.try_to_run(wake_);
  }

 private:
  Pacer& pacer() const { return agenda_.pacer(); }

  void begin_poll() override { pacer().turned(); }

  void collect() override {
    // The thread got here by another way, such as a real descriptor.
    agenda_.withdraw(std::exchange(wake_, Agenda::kNone));
    VirtualPort::collect();
    pool_.look_at_blocked();
    agenda_.run_ready(thread_);
    network_.read();
  }

  bool has_work() override {
    return VirtualPort::has_work() || network_.has_readable() || agenda_.has_ready(thread_);
  }

  Agenda& agenda_;
  SimulatedPool& pool_;
  SimulatedNetwork network_;
  Pacer::Origin origin_;
  const loop::Loop* thread_ = nullptr;
  Agenda::Id wake_ = Agenda::kNone;
  std::vector<Agenda::Id> real_news_;
};

SimulatedWorld::SimulatedWorld(Pacer& pacer, std::uint32_t seed, loop::Duration latency)
    : VirtualWorld{epoch_for(seed)},
      agenda_{pacer, clock(), latency},
      switchboard_{.ports_given = seed * 7919} {}

Seat SimulatedWorld::add_thread() {
  Seat seat = seat_for(std::make_unique<ThreadPort>(*this));
  seat.schedule = &agenda_.pacer();
  return seat;
}

bool SimulatedWorld::grants_turn(VirtualPort& port) {
  return static_cast<ThreadPort&>(port).wakes();
}

loop::Time SimulatedWorld::limit_wait(loop::Time deadline) {
  const loop::Time now = clock().now();
  if (std::exchange(events_at_last_wait_, agenda_.happened()) != agenda_.happened()) end_quiet();
  if (agenda_.release_slow()) return now;

  const loop::Time limit = agenda_.first_limit();
  if (limit < deadline) {
    // Something real may yet overtake the held event.
    if (in_flight() && limit > now) return limit;
    agenda_.release_first();
    return now;
  }
  if (in_flight() || (deadline != loop::kNever && !gone_quiet())) return deadline;
  if (!pool_.has_blocked()) agenda_.pacer().stuck();
  // Only another process can unblock the job now.
  pool_.look_at_blocked();
  return now;
}

}  // namespace bucle::io
