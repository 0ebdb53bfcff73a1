#pragma once

#include <list>
#include <vector>

#include "io/job.h"
#include "io/simulation/agenda.h"
#include "io/simulation/helper_thread.h"
#include "loop/loop.h"

namespace bucle::io {

// The thread pool, with each job's effect and its callback as two events. Jobs start in order,
// and one keeps its thread until its callback has reached the loop.
class SimulatedPool {
 public:
  explicit SimulatedPool(Agenda& agenda) : agenda_{agenda} {}

  // `loop` also names the job's thread in the agenda.
  void submit(loop::Loop& loop, Job job);
  void abandon(const loop::Loop& loop);

  // Spares each job the trip to a helper thread, but one that does block then blocks the run.
  void assume_no_job_blocks() { works_inline_ = true; }
  bool ever_blocked() const { return ever_blocked_; }
  // Notices the blocked jobs that have ended.
  void look_at_blocked();
  bool has_blocked() const;

 private:
  struct Task {
    loop::Loop* loop;
    Job job;
    loop::Cause cause;
    loop::KeepAlive keep_alive;
    Pacer::Event effect;
    Pacer::Event callback;
    loop::Time submitted;
    Agenda::Id pending = Agenda::kNone;
    HelperThread* blocked_on = nullptr;
  };
  using Tasks = std::list<Task>;

  void start_queued();
  void take_effect(Tasks::iterator task);
  void await_work(Tasks::iterator task);
  void offer_callback(Tasks::iterator task);
  void call_back(Tasks::iterator task);

  Agenda& agenda_;
  std::size_t size_ = 0;  // Fixed by the first job, as the real pool's is.
  Tasks queued_;
  Tasks started_;
  std::vector<HelperThread*> idle_helpers_;
  bool works_inline_ = false;
  bool ever_blocked_ = false;
};

}  // namespace bucle::io
