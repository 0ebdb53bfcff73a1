#pragma once

#include <cstdint>
#include <expected>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "loop/time.h"

namespace bucle::explore {

// Names one event or choice of a run by what it is and where in the program it comes from.
struct Name {
  std::string label;             // The operation, such as "fs.read".
  char kind = 0;                 // An `io::EventKind`, or one of the two below.
  std::uint32_t occurrence = 0;  // From 1, among those with this label, kind and mark.
  std::uint32_t line = 0;        // Only for messages.
  std::string mark;              // A digest of that line's text, which outlives edits elsewhere.

  static constexpr char kStep = 's';    // A timer or another task of the program runs.
  static constexpr char kChoice = 'q';  // A `loop::Choice`.

  // Equal for the same event in any run of the program, wherever its line has moved.
  std::string key() const { return label + ':' + kind + std::to_string(occurrence) + ':' + mark; }
  std::string text() const;
  static std::optional<Name> parse(std::string_view text);
};

// One departure from the natural order.
struct Delay {
  enum Mode : std::uint8_t {
    kLongest,  // For as long as is legal.
    kUntil,    // Until `until`, if any, has happened, and then for `count` turns of a loop.
    kPasses,   // Until `count` things have happened. Only the search uses it; it names nothing.
    kOption,   // For a choice: take option `count`.
  };

  Name subject;
  Mode mode = kLongest;
  std::uint32_t count = 0;
  std::optional<Name> until;

  std::string text() const;
};

// With the program, all that decides a run. Its text is the replay token: docs/exploring.md.
struct Plan {
  static constexpr loop::Duration kDefaultLatency = loop::milliseconds{100};

  std::uint32_t seed = 1;
  loop::Duration latency = kDefaultLatency;
  // Slow jobs finish as quickly as any other.
  bool eager = false;
  // If not zero, the run also draws delays of its own from this seed, fit for a run of
  // `dice_events` events.
  std::uint32_t dice = 0;
  std::uint32_t dice_events = 0;
  std::vector<Delay> delays;

  std::string token() const;
  // An error is a sentence for the user.
  static std::expected<Plan, std::string> parse(std::string_view token);

  std::size_t departures() const { return delays.size() + (eager ? 1 : 0); }
  // This plan with `delay` in place of any other for the same subject.
  Plan with(Delay delay) const;
};

}  // namespace bucle::explore
