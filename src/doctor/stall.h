#pragma once

#include "doctor/chart.h"

namespace bucle::doctor {

// The samples of one step of the loop. A step is a run of jobs: its callback, then each tick and
// microtask. One long job is a long task, and many short ones are starvation.
class Stall {
 public:
  // `first_job` is the number of the step's own callback.
  Stall(Chart& chart, Chain chain, std::int32_t first_job, bool is_entry)
      : chart_{chart},
        chain_{std::move(chain)},
        first_job_{first_job},
        job_{first_job},
        is_entry_{is_entry} {}

  // `time` was spent just before the stack was `frames`.
  void add_sample(std::int32_t job, engine::Frames frames, const BlockingCall* call,
                  loop::Duration time);
  // The same for whichever job had the last sample.
  void add_last_sample(engine::Frames frames, const BlockingCall* call, loop::Duration time) {
    add_sample(job_, std::move(frames), call, time);
  }
  // `frames` queued a tick or a microtask.
  void add_queuer(engine::Frames frames);
  // Notes the symptoms, and says whether there were any.
  bool finish(bool cut_short);

 private:
  void finish_job(bool cut_short);

  Chart& chart_;
  Chain chain_;
  std::int32_t first_job_;
  std::int32_t job_;
  bool is_entry_;
  loop::Duration setup_{};
  Profile this_job_;
  loop::Duration blocked_in_job_{};
  Profile short_jobs_;
  Profile queuers_;
  bool too_long_ = false;
};

}  // namespace bucle::doctor
