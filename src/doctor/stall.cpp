#include "doctor/stall.h"

#include <algorithm>

namespace bucle::doctor {
namespace {

using engine::Frame;

// A page's tree is jsdom, which takes far longer over it than a browser does.
constexpr int kDomSlowdown = 10;

bool is_loader(const Frame& frame) {
  return frame.script == "node:boot" || frame.script.starts_with("node:internal/modules/") ||
         frame.script.starts_with("node:web/scripts/");
}

// Running a package's top level is part of loading it.
bool is_loading(const engine::Frames& frames) {
  const auto decisive = std::ranges::find_if(
      frames, [](const Frame& frame) { return frame.is_users() || is_loader(frame); });
  return decisive != frames.end() && is_loader(*decisive);
}

bool is_in_dom(const engine::Frames& frames) {
  const auto caller = std::ranges::find_if_not(frames, &Frame::in_builtin);
  return std::any_of(frames.begin(), caller, [](const Frame& frame) {
    return frame.script == "node:npm/jsdom" || frame.script.starts_with("node:web/layout/");
  });
}

}  // namespace

void Stall::add_sample(std::int32_t job, engine::Frames frames, const BlockingCall* call,
                       loop::Duration time) {
  if (is_loading(frames)) return;
  if (call == nullptr && is_in_dom(frames)) time /= kDomSlowdown;
  frames = programs_part(std::move(frames));
  // The host's own work, such as parsing a page.
  if (frames.empty() && !chain_) return;
  if (job != job_) finish_job(false);
  job_ = job;
  this_job_.add({std::move(frames), call}, time);
  if (call != nullptr) blocked_in_job_ += time;
}

void Stall::add_queuer(engine::Frames frames) {
  queuers_.add({programs_part(std::move(frames))}, loop::Duration{1});
}

void Stall::finish_job(bool cut_short) {
  Profile job = std::exchange(this_job_, {});
  const bool mostly_blocked = 2 * std::exchange(blocked_in_job_, {}) > job.total;
  if (job.total > kTooLong) {
    too_long_ = true;
    chart_.note({.kind = mostly_blocked ? Kind::kBlockingCall : Kind::kLongTask,
                 .chain = chain_,
                 .duration = job.total,
                 .profile = std::move(job),
                 .unfinished = cut_short});
  } else if (job_ != first_job_) {
    short_jobs_.add(job);
  }
}

bool Stall::finish(bool cut_short) {
  finish_job(cut_short);
  if (short_jobs_.total <= kTooLong) return too_long_;
  const bool queuer_is_known = std::ranges::any_of(queuers_.spots, [](const auto& entry) {
    return std::ranges::any_of(entry.first.frames, &Frame::is_users);
  });
  chart_.note({.kind = Kind::kStarvation,
               .chain = chain_,
               .duration = short_jobs_.total,
               .profile = queuer_is_known ? queuers_ : short_jobs_,
               .unfinished = cut_short});
  return true;
}

}  // namespace bucle::doctor
