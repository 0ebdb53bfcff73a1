#include "doctor/chart.h"

#include <algorithm>

namespace bucle::doctor {
namespace {

using engine::Frame;
using engine::Frames;
using loop::Duration;

constexpr std::size_t kMostSpots = 96;
constexpr std::size_t kFramesThatTellApart = 3;
constexpr std::size_t kMostFramesShown = 4;

// Picks the user's lines from stacks. A bundle's packages show only through its source map.
class Locator {
 public:
  explicit Locator(engine::Realm* realm) : realm_{realm} {}

  Frames users_lines(const Frames& frames) {
    Frames lines;
    for (const Frame& frame : frames) {
      if (lines.size() == kMostFramesShown) break;
      const Frame& line = original(frame);
      if (line.is_users() && !std::ranges::contains(lines, line)) lines.push_back(line);
    }
    return lines;
  }

  const Frame& original(const Frame& frame) {
    const auto [known, is_new] = originals_.try_emplace(frame);
    if (is_new) known->second = engine::original_frame(realm_, frame);
    return known->second;
  }

 private:
  engine::Realm* realm_;
  std::map<Frame, Frame> originals_;
};

struct HotLine {
  Frames stack;
  const BlockingCall* call;
  Duration time{};
};

// The user's lines under which the time was spent, hottest first.
std::vector<HotLine> hot_lines(const Profile& profile, bool blocking, Locator& locator) {
  std::vector<HotLine> lines;
  for (const auto& [spot, time] : profile.spots) {
    Frames stack = locator.users_lines(spot.frames);
    if (stack.empty() || (blocking && spot.call == nullptr)) continue;
    auto line = std::ranges::find_if(lines, [&](const HotLine& each) {
      return each.stack[0].script == stack[0].script && each.stack[0].line == stack[0].line;
    });
    if (line == lines.end()) line = lines.insert(line, {std::move(stack), spot.call});
    line->time += time;
  }
  std::ranges::stable_sort(lines, std::greater{}, &HotLine::time);
  return lines;
}

const Profile::Spot* hottest_spot(const Profile& profile, bool blocking) {
  const auto hottest = std::ranges::max_element(profile.spots, {}, [blocking](const auto& entry) {
    return std::tuple{blocking && entry.first.call != nullptr, !entry.first.frames.empty(),
                      entry.second};
  });
  return hottest != profile.spots.end() ? &hottest->first : nullptr;
}

void diagnose_one(const Symptom& symptom, Locator& locator, std::vector<Finding>& findings) {
  Finding finding{.kind = symptom.kind,
                  .api = std::string{symptom.api},
                  .duration = symptom.duration,
                  .count = symptom.count,
                  .unfinished = symptom.unfinished};
  Frames nearest_scheduler;
  for (std::size_t at = 0; symptom.chain && at < symptom.chain->size(); ++at) {
    const Link& link = *(*symptom.chain)[at];
    Frames lines = locator.users_lines(link.frames);
    if (lines.empty()) continue;
    if (!finding.chain.empty() && finding.chain.back().place == lines.front()) continue;
    finding.chain.push_back({std::string{link.api}, lines.front()});
    if (nearest_scheduler.empty()) nearest_scheduler = std::move(lines);
  }
  const auto blame = [&](Frames stack, const BlockingCall* call) {
    finding.stack = std::move(stack);
    if (call != nullptr) std::tie(finding.api, finding.twin) = std::tie(call->api, call->twin);
    merge_into(findings, finding);
  };

  const bool blocking = symptom.kind == Kind::kBlockingCall;
  const std::vector<HotLine> lines = hot_lines(symptom.profile, blocking, locator);
  for (const HotLine& line : lines) {
    // One callback may make several calls that are each too long.
    const bool too_long_alone = blocking && line.time > kTooLong;
    if (too_long_alone) finding.duration = line.time;
    if (too_long_alone || &line == lines.data()) blame(line.stack, blocking ? line.call : nullptr);
  }
  if (!lines.empty()) return;

  // A package's line is named only when no line of the user's led to it.
  const Profile::Spot* spot = hottest_spot(symptom.profile, blocking);
  const BlockingCall* call = blocking && spot != nullptr ? spot->call : nullptr;
  if (!nearest_scheduler.empty()) {
    finding.chain.erase(finding.chain.begin());
    blame(std::move(nearest_scheduler), call);
  } else if (spot != nullptr && !spot->frames.empty()) {
    blame({locator.original(spot->frames.front())}, call);
  } else if (symptom.chain) {
    blame({locator.original(symptom.chain->front()->frames.front())}, call);
  }
}

// `Record` is a symptom or a finding.
template <typename Record>
void keep_worst(Record& known, Record another) {
  const std::size_t count = known.count + another.count;
  if (another.duration > known.duration) known = std::move(another);
  known.count = count;
}

}  // namespace

void merge_into(std::vector<Finding>& findings, Finding finding) {
  const auto known = std::ranges::find_if(findings, [&](const Finding& each) {
    return each.kind == finding.kind && each.place().line == finding.place().line &&
           each.place().script == finding.place().script;
  });
  if (known == findings.end()) return findings.push_back(std::move(finding));
  keep_worst(*known, std::move(finding));
}

void Profile::add(Spot spot, Duration time) {
  total += time;
  if (spots.size() < kMostSpots || spots.contains(spot)) spots[std::move(spot)] += time;
}

void Profile::add(const Profile& other) {
  const Duration sum = total + other.total;
  for (const auto& [spot, time] : other.spots) add(spot, time);
  total = sum;
}

void Chart::note(Symptom symptom) {
  const Profile::Spot* spot = hottest_spot(symptom.profile, symptom.kind == Kind::kBlockingCall);
  Frames look = spot != nullptr ? spot->frames : Frames{};
  if (std::ranges::none_of(look, &Frame::is_users) && symptom.chain) {
    look = symptom.chain->front()->frames;
  }
  if (look.size() > kFramesThatTellApart) look.resize(kFramesThatTellApart);
  const auto [known, is_new] = symptoms_.try_emplace({symptom.kind, std::move(look)}, symptom);
  if (!is_new) keep_worst(known->second, std::move(symptom));
}

std::vector<Finding> Chart::diagnose(engine::Realm* realm) const {
  Locator locator{realm};
  std::vector<Finding> findings;
  for (const auto& [look, symptom] : symptoms_) diagnose_one(symptom, locator, findings);
  return findings;
}

}  // namespace bucle::doctor
