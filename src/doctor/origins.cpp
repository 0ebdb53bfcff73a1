#include "doctor/origins.h"

#include <algorithm>

namespace bucle::doctor {
namespace {

constexpr int kDeepestFrame = 32;
constexpr std::size_t kLongestChain = 5;
constexpr std::size_t kLeastBetweenSweeps = 2048;

}  // namespace

engine::Frames programs_part(engine::Frames frames) {
  engine::Frames kept;
  for (engine::Frame& frame : frames) {
    if (frame.is_users() || (kept.empty() && frame.in_package())) kept.push_back(std::move(frame));
  }
  return kept;
}

engine::Frames Origins::read_stack() const {
  engine::Frames frames = programs_part(engine::current_frames(realm_.isolate(), kDeepestFrame));
  const bool inherits = tick_ && std::ranges::none_of(frames, &engine::Frame::is_users);
  return inherits ? tick_->front()->frames : frames;
}

loop::Cause Origins::add_tick() {
  if (realm_.stopping() || !tick_stacks_.take(pace_)) return loop::kNoCause;
  Link link{"process.nextTick", read_stack()};
  if (std::ranges::none_of(link.frames, &engine::Frame::is_users)) return loop::kNoCause;
  const std::string_view api = link.api;
  return add(
      loop::StepKind::kTick, api,
      std::make_shared<Chain::element_type>(1, std::make_shared<const Link>(std::move(link))));
}

void Origins::enter_tick(loop::Cause cause) {
  const Origin* origin = find(cause);
  tick_ = origin != nullptr ? origin->chain : nullptr;
  remove(cause);
}

Chain Origins::trace_call(std::string_view name) {
  Api& api = apis_[name.data()];
  if (realm_.stopping() || !api.stacks.take(pace_)) {
    // Very many calls in one step most likely come from one line.
    return api.latest_step == step_ ? api.latest : running_;
  }
  api.latest_step = step_;
  Link link{name, read_stack()};
  const bool has_users_line = std::ranges::any_of(link.frames, &engine::Frame::is_users);
  if (link.frames.empty() || (running_ && !has_users_line)) return api.latest = running_;

  std::vector links{std::make_shared<const Link>(std::move(link))};
  for (std::size_t at = 0; running_ && at < running_->size(); ++at) {
    // Something that schedules itself again would otherwise fill the chain.
    const std::shared_ptr<const Link>& earlier = (*running_)[at];
    if (links.size() < kLongestChain && earlier->frames != links.front()->frames) {
      links.push_back(earlier);
    }
  }
  return api.latest = std::make_shared<const decltype(links)>(std::move(links));
}

loop::Cause Origins::add(loop::StepKind kind, std::string_view api, Chain chain) {
  if (++added_since_sweep_ > std::max(kLeastBetweenSweeps, pending_.size() / 2)) forget_finished();
  if (++last_ == loop::kNoCause) ++last_;
  pending_.insert_or_assign(last_, Origin{std::move(chain), api, kind});
  return last_;
}

const Origins::Origin* Origins::find(loop::Cause cause) const {
  const auto found = pending_.find(cause);
  return found != pending_.end() ? &found->second : nullptr;
}

const Origins::Origin* Origins::resume(loop::Cause cause) {
  ++step_;
  const Origin* origin = find(cause);
  if (origin == nullptr) {
    running_ = nullptr;
  } else if (running_ != origin->chain) {
    running_ = origin->chain;
  }
  return origin;
}

// The loop does not say when a request has brought its last step. One that is old and no longer
// registered has.
void Origins::forget_finished() {
  std::vector<loop::Cause> open;
  for (const loop::Registry::Entry& entry : realm_.loop().registry().entries()) {
    open.push_back(entry.cause);
  }
  std::ranges::sort(open);
  boost::unordered::erase_if(pending_, [&](const auto& entry) {
    const bool is_recent = loop::Cause{last_ - entry.first} <= added_since_sweep_;
    return entry.second.kind != loop::StepKind::kTimer && !is_recent &&
           !std::ranges::binary_search(open, entry.first);
  });
  added_since_sweep_ = 0;
}

}  // namespace bucle::doctor
