#include "doctor/patient.h"

#include <hdr/hdr_histogram.h>

#include "engine/convert.h"
#include "engine/output.h"
#include "engine/pending_awaits.h"
#include "io/system_port.h"
#include "node/steps.h"

namespace bucle::doctor {
namespace {

using loop::Cause;
using loop::Phase;
using loop::StepKind;

constexpr auto kRelaxed = std::memory_order_relaxed;
constexpr int kDeepestSample = 64;
constexpr int kAwaitsInReserve = 2000;
constexpr std::uint64_t kEntryStepEnded = 2;
constexpr std::string_view kListen = "net.listen";
// A check that comes late cannot know how much of that while went into loading.
constexpr Duration kMostAroundLoading = loop::milliseconds{5};

// An operation under way, which will end by itself, as opposed to a handle.
bool is_request(std::string_view type) {
  return type.empty() || type.contains("Req") || type.ends_with("Job") || type == "WriteWrap" ||
         type == "ConnectWrap" || type == "ShutdownWrap";
}

}  // namespace

Patient::Patient(engine::Realm& realm, std::string_view name)
    : realm_{realm},
      name_{name},
      port_{&realm.port().system()},
      is_page_{realm.state<node::Steps>().loop == nullptr},
      awaits_{kAwaitsInReserve} {
  hdr_init(1, loop::microseconds{std::chrono::hours{24}}.count(), 2, &delays_);
  current_ = this;
  const Value counts = realm
                           .call("internal/doctor/probe", "install",
                                 {to_js(realm, is_page_), to_js(realm, name == "main")})
                           .FromMaybe(Value{});
  if (counts.IsEmpty()) {
    // A worker may be terminated before it begins.
    if (!realm.stopping())
      engine::write_fully(STDERR_FILENO, "bucle: doctor cannot watch " + name_ + '\n');
    return;
  }
  counts_store_ = counts.As<v8::Int32Array>()->Buffer()->GetBackingStore();
  counts_ = static_cast<Counts*>(counts_store_->Data());
  counts_->awaits_allowed = kAwaitsInReserve;
  realm.loop().set_observer(this);
}

Patient::~Patient() { hdr_close(delays_); }

// Steps.

void Patient::open_step(Duration now) {
  pace_ = {now, servers_ > 0};
  awaits_.set_left(counts_->awaits_allowed);
  counts_->awaits_allowed = awaits_.refill(pace_);
  first_job_ = counts_->jobs_begun;
  step_began_.store(now, kRelaxed);
  step_.store(step_.load(kRelaxed) + 1, std::memory_order_release);
}

void Patient::close_step(Duration now) {
  step_.store(step_.load(kRelaxed) + 1, kRelaxed);
  const Duration took = now - step_began_.load(kRelaxed);
  std::atomic<Duration>& spent = by_phase_[std::to_underlying(phase_)];
  spent.store(spent.load(kRelaxed) + took, kRelaxed);
  if (took > longest_step_.load(kRelaxed)) longest_step_.store(took, kRelaxed);
  if (!needs_attention_.load(kRelaxed)) return;
  const std::scoped_lock lock{mutex_};
  needs_attention_ = false;
  if (unplaced_ > 0) stall();
  finish_stall(false);
  chart_queued_jobs();
}

void Patient::began(StepKind kind, Cause cause) {
  // These belong to the step that is open.
  if (kind == StepKind::kTick || kind == StepKind::kMicrotask) return;
  const Duration now = real_now();
  if (in_step()) close_step(now);
  const Origins::Origin* origin = origins_.resume(cause);
  // Node announces each round of an interval, and a page only the first.
  if (origin != nullptr && origin->kind != StepKind::kIo && origin->kind != StepKind::kMessage &&
      !(is_page_ && origin->api == "setInterval")) {
    origins_.remove(cause);
  }
  open_step(now);
}

void Patient::begin_immediate(Cause cause) {
  // In a page, an immediate is a task that has begun already.
  if (!is_page_) began(StepKind::kImmediate, cause);
}

void Patient::ended() {
  if (in_step()) close_step(real_now());
}

void Patient::entered(Phase phase) {
  ended();
  phase_ = phase;
}

template <typename Work>
auto Patient::excused(Work work) {
  const Activity activity = activity_.load(kRelaxed);
  activity_.store(Activity::kExcused, kRelaxed);
  auto result = work();
  activity_.store(activity, kRelaxed);
  return result;
}

Chain Patient::trace_call(std::string_view api) {
  return excused([&] { return origins_.trace_call(api); });
}

Cause Patient::announce_tick() {
  return excused([&] { return origins_.add_tick(); });
}

Cause Patient::scheduled(StepKind kind, std::string_view label) {
  if (label == kListen) ++servers_;
  return origins_.add(kind, label, trace_call(label));
}

void Patient::cancelled(Cause cause) {
  const Origins::Origin* origin = origins_.find(cause);
  if (origin == nullptr) return;
  if (origin->api == kListen) --servers_;
  origins_.remove(cause);
}

// Sampling.

void Patient::check() {
  const std::uint64_t step = step_.load(std::memory_order_acquire);
  const Duration held = step % 2 == 1 ? real_now() - step_began_.load(kRelaxed) : Duration{};
  hdr_record_value(delays_, std::chrono::ceil<loop::microseconds>(held).count());

  const Activity activity = activity_.load(kRelaxed);
  const bool blocking = activity == Activity::kBlockingCall;
  const std::uint32_t loads = loads_.load(kRelaxed);
  const bool has_loaded = std::exchange(loads_at_last_check_, loads) != loads;
  const Duration used =
      std::min(meter_.read(blocking), has_loaded ? kMostAroundLoading : loop::kNever);
  const bool same_step = std::exchange(step_at_last_check_, step) == step && step_ == step;
  if (!same_step || step % 2 == 0 || activity == Activity::kExcused || used <= Duration{}) return;

  needs_attention_ = true;
  if (blocking) {
    unplaced_blocking_ += used.count();
  } else if (unplaced_.fetch_add(used.count()) == 0) {
    const auto interrupt = [](v8::Isolate*, void*) {
      if (current_ != nullptr) current_->take_sample();
    };
    realm_.isolate()->RequestInterrupt(interrupt, nullptr);
  }
}

void Patient::take_sample() {
  if (unplaced_ == 0 || !in_step()) return;
  const Activity activity = activity_.exchange(Activity::kExcused);
  engine::Frames frames = engine::current_frames(realm_.isolate(), kDeepestSample);
  const std::scoped_lock lock{mutex_};
  stall().add_sample(counts_->jobs_begun, std::move(frames), nullptr,
                     Duration{unplaced_.exchange(0)});
  counts_->queuer_wanted = 1;
  activity_ = activity;
}

Stall& Patient::stall() {
  if (!stall_) stall_.emplace(chart_, origins_.running(), first_job_, step_ <= kEntryStepEnded);
  return *stall_;
}

bool Patient::finish_stall(bool cut_short) {
  const Duration blocked{unplaced_blocking_.exchange(0)};
  const Duration unplaced{unplaced_.exchange(0)};
  if (blocked_in_.call != nullptr && blocked_in_.chain && blocked > Duration{}) {
    // The call never returned, so its line is the one that was noted on the way in.
    const auto& links = *blocked_in_.chain;
    if (!stall_) {
      const auto earlier = std::make_shared<Chain::element_type>(links.begin() + 1, links.end());
      stall_.emplace(chart_, earlier->empty() ? nullptr : earlier, 0, false);
    }
    stall_->add_last_sample(links.front()->frames, blocked_in_.call, blocked);
  }
  if (!stall_) return false;
  stall_->add_last_sample({}, nullptr, unplaced);
  const bool too_long = stall_->finish(cut_short);
  stall_.reset();
  return too_long;
}

// The probe.

void Patient::set_loading(bool loading) {
  loads_.store(loads_.load(kRelaxed) + 1, kRelaxed);
  if (loading) before_loading_ = activity_.load(kRelaxed);
  activity_.store(loading ? Activity::kExcused : before_loading_, kRelaxed);
}

std::uint32_t Patient::name_blocking_call(BlockingCall call) {
  blocking_calls_.push_back(std::move(call));
  return static_cast<std::uint32_t>(blocking_calls_.size() - 1);
}

bool Patient::enter_blocking_call(std::uint32_t index) {
  if (activity_.load(kRelaxed) != Activity::kProgram) return false;
  if (index >= blocking_calls_.size()) return false;
  const BlockingCall& call = blocking_calls_[index];
  Chain chain = trace_call(call.api);
  const std::scoped_lock lock{mutex_};
  blocked_in_ = {&call, std::move(chain)};
  activity_.store(Activity::kBlockingCall, kRelaxed);
  return true;
}

void Patient::leave_blocking_call() {
  const std::scoped_lock lock{mutex_};
  const BlockingCall* call = std::exchange(blocked_in_.call, nullptr);
  if (unplaced_blocking_.load(kRelaxed) > 0 && in_step()) {
    activity_ = Activity::kExcused;
    stall().add_sample(counts_->jobs_begun,
                       engine::current_frames(realm_.isolate(), kDeepestSample), call,
                       Duration{unplaced_blocking_.exchange(0)});
    counts_->queuer_wanted = 1;
  }
  activity_.store(Activity::kProgram, kRelaxed);
}

void Patient::note_queuer() {
  counts_->queuer_wanted = 0;
  const std::scoped_lock lock{mutex_};
  if (stall_) stall_->add_queuer(engine::current_frames(realm_.isolate(), kDeepestSample));
}

void Patient::note_overlap(Duration period, Duration without_cpu) {
  // The last call might have finished in time on a machine that was less busy.
  if (2 * without_cpu > std::max<Duration>(period, loop::milliseconds{1})) return;
  const std::scoped_lock lock{mutex_};
  chart_.note({.kind = Kind::kOverlap, .chain = origins_.running(), .duration = period});
}

// The pool.

void Patient::note_queued_job(Cause cause, Duration waited, bool is_new) {
  const std::scoped_lock lock{mutex_};
  QueuedJob& job = queued_jobs_[cause];
  job = {waited, job.is_new || is_new};
  needs_attention_ = true;
}

void Patient::chart_queued_jobs() {
  for (const auto& [cause, job] : std::exchange(queued_jobs_, {})) {
    const Origins::Origin* origin = origins_.find(cause);
    if (origin == nullptr) continue;
    chart_.note({.kind = Kind::kPoolQueue,
                 .chain = origin->chain,
                 .duration = job.waited,
                 .api = origin->api,
                 .count = job.is_new ? 1U : 0U});
  }
}

// The end.

std::vector<Finding> Patient::open_handles() {
  Chart handles;
  const auto note = [&](Cause cause) {
    if (const Origins::Origin* origin = origins_.find(cause)) {
      handles.note({.kind = Kind::kKeepAlive, .chain = origin->chain, .api = origin->api});
    }
  };
  for (const loop::Registry::Entry& entry : realm_.loop().registry().entries()) {
    if (entry.referenced && !is_request(entry.type)) note(entry.cause);
  }
  if (is_page_) {
    for (const auto& [cause, origin] : origins_.pending()) {
      if (origin.api == "setTimeout" || origin.api == "setInterval") note(cause);
    }
  } else {
    const loop::TimerLists& timers = realm_.state<node::Steps>().loop->timers();
    for (loop::TimerLists::Slot slot = 0; slot < timers.slots(); ++slot) {
      if (timers.pending(slot) && timers[slot].referenced) note(timers[slot].cause);
    }
  }
  return handles.diagnose(&realm_);
}

Patient::Outcome Patient::conclude(engine::Realm* realm, bool stopped) {
  const Duration now = real_now();
  Outcome outcome{.is_page = is_page_, .stalled = finish_stall(stopped)};
  outcome.findings = chart_.diagnose(realm);

  Summary& summary = outcome.summary;
  const Duration unfinished = in_step() ? now - step_began_.load() : Duration{};
  summary = {.thread = name_, .elapsed = now - admitted_at_, .steps = (step_ + 1) / 2};
  summary.longest_delay = std::max(longest_step_.load(), unfinished);
  for (std::size_t index = 0; index < by_phase_.size(); ++index) {
    const auto phase = static_cast<Phase>(index);
    const Duration spent = by_phase_[index].load() + (phase == phase_ ? unfinished : Duration{});
    if (spent > Duration{}) summary.phases.emplace_back(phase, spent);
    summary.busy += spent;
  }
  const auto percentile = [&](double rank) {
    const loop::microseconds delay{hdr_value_at_percentile(delays_, rank)};
    return std::min<Duration>(delay, summary.longest_delay);
  };
  summary.median_delay = percentile(50);
  summary.p90_delay = percentile(90);
  summary.p99_delay = percentile(99);
  return outcome;
}

Patient::Outcome Patient::give_up() {
  const std::scoped_lock lock{mutex_};
  return conclude(nullptr, true);
}

Patient::Outcome Patient::discharge(bool stopped, bool with_page) {
  current_ = nullptr;
  realm_.loop().set_observer(nullptr);
  // `process.exit` and an uncaught error end the program in the middle of a step. A page ends
  // only when neither it nor its workers have anything left to do.
  const bool is_idle =
      !in_step() && !realm_.loop().awaits_time() && !realm_.loop().registry().holds_loop();
  const bool ran_out_of_work = !stopped && (is_idle || with_page);
  if (unplaced_ > 0) stall();
  chart_queued_jobs();
  Outcome outcome = conclude(&realm_, stopped);
  outcome.serving = servers_ > 0;
  if (stopped) outcome.handles = open_handles();
  if (ran_out_of_work) {
    for (engine::Frames& stack : engine::pending_awaits(realm_)) {
      outcome.findings.push_back({.kind = Kind::kUnsettled, .stack = std::move(stack)});
    }
  }
  return outcome;
}

}  // namespace bucle::doctor
