#pragma once

#include <array>
#include <atomic>
#include <deque>
#include <mutex>

#include "doctor/report.h"
#include "doctor/stall.h"
#include "doctor/thread_meter.h"

struct hdr_histogram;

namespace bucle::doctor {

// One realm under examination. It lives on the realm's thread, where a step costs it two readings
// of the clock. The sampler's thread charges long steps with time, and has them interrupted to
// learn on which line it goes.
class Patient final : public loop::Observer {
 public:
  struct Outcome {
    std::vector<Finding> findings;
    std::vector<Finding> handles;
    Summary summary;
    bool is_page = false;
    bool stalled = false;
    bool serving = false;
  };

  Patient(engine::Realm& realm, std::string_view name);
  ~Patient() override;
  Patient(const Patient&) = delete;
  Patient& operator=(const Patient&) = delete;

  // This thread's, or null.
  static Patient* current() { return current_; }
  // `stopped` means that the program did not end by itself, and `with_page` that its page has
  // ended.
  Outcome discharge(bool stopped, bool with_page);

  // For the sampler's thread.
  void check();
  bool submitted_through(const void* port) const { return port == port_; }
  void note_queued_job(loop::Cause cause, Duration waited, bool is_new);
  // What is known of a thread that is stuck in native code.
  Outcome give_up();

  // For lib/internal/doctor/probe.ts.
  void set_loading(bool loading);
  std::uint32_t name_blocking_call(BlockingCall call);
  bool enter_blocking_call(std::uint32_t index);
  void leave_blocking_call();
  // Blames the present stack for the time that the sampler has charged, if there is any.
  void take_sample();
  void note_queuer();
  loop::Cause announce_tick();
  void enter_tick(loop::Cause cause) { origins_.enter_tick(cause); }
  void begin_immediate(loop::Cause cause);
  void note_overlap(Duration period, Duration without_cpu);

  loop::Cause scheduled(loop::StepKind kind, std::string_view label) override;
  void cancelled(loop::Cause cause) override;
  void began(loop::StepKind kind, loop::Cause cause) override;
  void ended() override;
  void entered(loop::Phase phase) override;

 private:
  enum class Activity : std::uint8_t { kProgram, kBlockingCall, kExcused };
  // The probe keeps these in one Int32Array.
  struct Counts {
    std::int32_t awaits_allowed;
    std::int32_t jobs_begun;
    std::int32_t queuer_wanted;
  };
  struct QueuedJob {
    Duration waited;
    bool is_new;
  };
  static inline constinit thread_local Patient* current_ = nullptr;

  bool in_step() const { return step_.load(std::memory_order_relaxed) % 2 == 1; }
  void open_step(Duration now);
  void close_step(Duration now);
  // Doctor's own work is not the program's.
  template <typename Work>
  auto excused(Work work);
  Chain trace_call(std::string_view api);
  Stall& stall();
  bool finish_stall(bool cut_short);
  void chart_queued_jobs();
  std::vector<Finding> open_handles();
  Outcome conclude(engine::Realm* realm, bool stopped);

  engine::Realm& realm_;
  std::string name_;
  const void* port_;
  bool is_page_;
  std::shared_ptr<v8::BackingStore> counts_store_;
  Counts* counts_ = nullptr;
  Allowance::Pace pace_{real_now()};
  Allowance awaits_;
  Origins origins_{realm_, pace_};
  std::deque<BlockingCall> blocking_calls_;
  std::size_t servers_ = 0;
  loop::Phase phase_ = loop::Phase::kMain;
  std::int32_t first_job_ = 0;
  Activity before_loading_ = Activity::kProgram;

  // Written here and read by the sampler.
  std::atomic<std::uint64_t> step_ = 0;  // Odd during a step.
  std::atomic<Duration> step_began_{};
  std::atomic<Activity> activity_ = Activity::kProgram;
  std::atomic<std::uint32_t> loads_ = 0;
  const Duration admitted_at_ = real_now();
  std::atomic<Duration> longest_step_{};
  std::array<std::atomic<Duration>, std::to_underlying(loop::Phase::kPaint) + 1> by_phase_{};

  // Nanoseconds that the sampler has charged to this step, and that no line has yet.
  std::atomic<std::int64_t> unplaced_ = 0;
  std::atomic<std::int64_t> unplaced_blocking_ = 0;
  std::atomic<bool> needs_attention_ = false;  // There is a stall or a queued job to chart.

  // The sampler's own.
  ThreadMeter meter_{io::SystemThread::current()};
  std::uint64_t step_at_last_check_ = 0;
  std::uint32_t loads_at_last_check_ = 0;
  hdr_histogram* delays_ = nullptr;

  std::mutex mutex_;
  Chart chart_;
  std::optional<Stall> stall_;
  std::map<loop::Cause, QueuedJob> queued_jobs_;
  struct {
    const BlockingCall* call = nullptr;
    Chain chain;
  } blocked_in_;
};

}  // namespace bucle::doctor
