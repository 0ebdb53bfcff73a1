#pragma once

#include <cstdint>
#include <string_view>

#include "loop/schedule.h"

namespace bucle::io {

// The letters are part of the replay token's format.
enum class EventKind : char {
  kEffect = 'e',    // A pool job does its work.
  kCallback = 'c',  // Its completion reaches the loop.
  kConnect = 'n',
  kAccept = 'a',
  kData = 'd',
  kEnd = 'f',
  kReset = 'r',
  kDrain = 'w',  // A full socket has room again.
  kExit = 'x',   // A child's exit reaches the loop.
  kWake = 't',   // A thread gets the processor.
};

// The schedule of a simulated run: besides the loop's choices, it says which events are held back.
class Pacer : public loop::Schedule {
 public:
  // An operation and the place in the program that started it.
  using Origin = std::uint32_t;
  // One occurrence of one kind of event from an origin.
  using Event = std::uint32_t;
  enum class Verdict : std::uint8_t { kGo, kWhenIdle, kHold };

  // The running code starts the operation `label`.
  virtual Origin locate(std::string_view label) = 0;
  // A `slow` event naturally comes after all else that can happen without time passing.
  virtual Event name(EventKind kind, Origin origin, bool slow) = 0;
  // Asked, perhaps often, from the moment that the event could happen.
  virtual Verdict judge(Event event) = 0;
  // `forced` if it was held until it could legally wait no longer.
  virtual void happened(Event event, bool forced) = 0;
  // A loop begins a poll.
  virtual void turned() = 0;

  // The program lives on, but nothing can ever happen again. Must stop it.
  virtual void stuck() = 0;
  // The program is about to act on something that outlasts the run. May not return.
  virtual void will_write(std::string_view path) = 0;
  virtual void will_connect_outside(std::string_view address) = 0;
};

}  // namespace bucle::io
