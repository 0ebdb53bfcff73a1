#include "explore/words.h"

#include <algorithm>

#include "io/simulation/pacer.h"

namespace bucle::explore {
namespace {

using io::EventKind;
using loop::Choice;

struct ChoiceWords {
  Choice choice;
  std::string_view label;
  std::string_view departure;
};

// clang-format off
constexpr ChoiceWords kChoices[] = {
    {Choice::kPauseBeforeArming, "arming", "a millisecond passes just before the timer is set"},
    {Choice::kPauseBeforeTimers, "timers", "a timer falls due in the turn of the step"},
    {Choice::kEarlyWake, "wake", "the garbage collector wakes the loop after the step"},
    {Choice::kStartWithinMillisecond, "start", "the loop starts before a millisecond has passed since the timer was set"},
    {Choice::kTaskQueue, "queue", "a reply or message arrives one task later, after the step"},
    {Choice::kSlowTask, "slow", "the next timer falls due during the step"},
    {Choice::kFramePosition, "frame", "the display's beat falls elsewhere for the frame requested"},
    {Choice::kInputArrival, "input", "the user acts a frame later, after the step"},
    {Choice::kSlowerTask, "slower", "one more timer falls due during the step"},
    {Choice::kLateFrame, "late", "the display's next beat comes just after the frame requested"},
};
// clang-format on
constexpr std::string_view kOtherPause = "the thread stalls just before the timer is set";

std::string ordinal(std::uint32_t n) {
  if (n == 1) return "";
  const bool is_teen = n % 100 / 10 == 1;
  const std::uint32_t last = is_teen ? 0 : n % 10;
  return std::to_string(n) + (last == 1 ? "st " : last == 2 ? "nd " : last == 3 ? "rd " : "th ");
}

std::string thing_of(const Name& name) {
  switch (static_cast<EventKind>(name.kind)) {
    case EventKind::kConnect:
      return "connection made";
    case EventKind::kAccept:
      return "connection to the server";
    case EventKind::kData:
      return "chunk written";
    case EventKind::kEnd:
      return "end of stream sent";
    case EventKind::kReset:
      return "reset caused";
    case EventKind::kDrain:
      return "wait for room to write";
    case EventKind::kExit:
      return "child started";
    case EventKind::kWake:
      return name.label == "main" ? "turn of the main thread" : "turn of the thread started";
    default:
      return name.label.substr(name.label.starts_with("fs.") ? 3 : 0);
  }
}

std::string_view verb_of(const Name& name) {
  if (name.kind == Name::kStep) return "fires";
  switch (static_cast<EventKind>(name.kind)) {
    case EventKind::kEffect:
      return name.label.starts_with("fs.") ? "takes effect" : "finishes";
    case EventKind::kCallback:
      return "calls back";
    case EventKind::kDrain:
      return "ends";
    case EventKind::kExit:
      return "is seen to exit";
    case EventKind::kWake:
      return "begins";
    default:
      return "arrives";
  }
}

std::string at(std::string_view place) { return place.empty() ? "" : " at " + std::string{place}; }

std::string clause_for(const Name& name, std::string_view place) {
  return noun_for(name, place) + ' ' + std::string{verb_of(name)};
}

}  // namespace

std::string_view label_of(Choice choice) {
  return std::ranges::find(kChoices, choice, &ChoiceWords::choice)->label;
}

std::string noun_for(const Name& name, std::string_view place) {
  const std::string thing = name.kind == Name::kChoice ? name.label + " choice" : thing_of(name);
  return "the " + ordinal(name.occurrence) + thing + at(place);
}

std::string sentence_for(const Delay& delay, std::string_view place, std::string_view until_place) {
  if (delay.mode == Delay::kOption) {
    const auto* words = std::ranges::find(kChoices, delay.subject.label, &ChoiceWords::label);
    const bool is_other = words->choice == Choice::kPauseBeforeArming && delay.count > 1;
    return std::string{is_other ? kOtherPause : words->departure} + at(place);
  }
  const std::string subject = clause_for(delay.subject, place);
  if (delay.mode == Delay::kLongest && !delay.until) return subject + " late";
  const std::string turns =
      delay.count == 1 ? "a turn of the loop" : std::to_string(delay.count) + " turns of the loop";
  if (!delay.until) return subject + (delay.count == 0 ? " at once" : ' ' + turns + " late");
  return subject + " after " + clause_for(*delay.until, until_place);
}

}  // namespace bucle::explore
