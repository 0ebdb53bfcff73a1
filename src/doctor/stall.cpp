#include "doctor/stall.h"

#include <algorithm>

namespace bucle::doctor {
namespace {

using engine::Frame;

// A page's tree is jsdom, which takes far longer over it than a browser does.
constexpr int kDomSlowdown = 10;
// Packages and built-ins go on setting themselves up in the entry script's ticks, which counts as
// loading.
constexpr loop::Duration kLongestSetup = loop::milliseconds{500};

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
  // A sample may have to wait for a function's entry, and an inlined function has none. So in the
  // first two frames, the time was still the caller's.
  return caller - frames.begin() > 2 && std::any_of(frames.begin(), caller, [](const Frame& frame) {
           return frame.script == "node:npm/jsdom" || frame.script.starts_with("node:web/layout/");
         });
}

bool has_users_line(const Profile& profile) {
  return std::ranges::any_of(profile.spots, [](const auto& entry) {
    return std::ranges::any_of(entry.first.frames, &Frame::is_users);
  });
}

}  // namespace

void Stall::add_sample(std::int32_t job, engine::Frames frames, const BlockingCall* call,
                       loop::Duration time) {
  if (is_loading(frames)) return;
  if (call == nullptr && is_in_dom(frames)) time /= kDomSlowdown;
  frames = programs_part(std::move(frames));
  // The host's own work, such as parsing a page, unless it lies between the user's microtasks.
  const bool is_hosts = frames.empty() && !chain_ && !has_users_line(queuers_);
  if (is_hosts && job == first_job_) return;
  const bool only_packages = !frames.empty() && std::ranges::none_of(frames, &Frame::is_users);
  if (is_hosts || (is_entry_ && only_packages)) {
    setup_ += time;
    if (setup_ < kLongestSetup) return;
  }
  if (job != job_) finish_job(false);
  job_ = job;
  this_job_.add({std::move(frames), call}, time);
  if (call != nullptr) blocked_in_job_ += time;
}

void Stall::add_queuer(engine::Frames frames) {
  frames = programs_part(std::move(frames));
  if (!frames.empty()) queuers_.add({std::move(frames)}, loop::Duration{1});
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
  chart_.note({.kind = Kind::kStarvation,
               .chain = chain_,
               .duration = short_jobs_.total,
               .profile = has_users_line(queuers_) ? queuers_ : short_jobs_,
               .unfinished = cut_short});
  return true;
}

}  // namespace bucle::doctor
