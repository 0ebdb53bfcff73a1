#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <memory>
#include <string_view>
#include <vector>

#include "doctor/allowance.h"
#include "engine/frames.h"

namespace bucle::doctor {

// One call that asked for a later step.
struct Link {
  std::string_view api;
  engine::Frames frames;
};

// Who asked for a step, who asked for the step in which they did, and so on for a few links.
// Null if no line of the program's is known.
using Chain = std::shared_ptr<const std::vector<std::shared_ptr<const Link>>>;

// Drops the frames that no report could name: all of the built-ins', and most of the packages'.
engine::Frames programs_part(engine::Frames frames);

// The chain behind each pending step of one loop. Reading a stack costs about as much as serving
// a request, so each API has an allowance of them.
class Origins {
 public:
  struct Origin {
    Chain chain;
    std::string_view api;
    loop::StepKind kind;
  };
  using Pending = boost::unordered_flat_map<loop::Cause, Origin>;

  Origins(engine::Realm& realm, Allowance::Pace& pace) : realm_{realm}, pace_{pace} {}

  // The chain of a call to `api` that the running code is making.
  Chain trace_call(std::string_view api);
  loop::Cause add(loop::StepKind kind, std::string_view api, Chain chain);
  // Built-ins put work off to a tick, as `listen` does. What a tick asks for with no line of the
  // user's on the stack is put down to the line that queued it. No cause means that none is known.
  loop::Cause add_tick();
  void enter_tick(loop::Cause cause);
  void remove(loop::Cause cause) { pending_.erase(cause); }
  // `cause` brought the step that begins. Returns what is known of it, if anything.
  const Origin* resume(loop::Cause cause);

  const Chain& running() const { return running_; }
  const Pending& pending() const { return pending_; }
  const Origin* find(loop::Cause cause) const;

 private:
  struct Api {
    Allowance stacks{kStacksInReserve};
    Chain latest;
    std::uint64_t latest_step = 0;
  };
  static constexpr int kStacksInReserve = 1000;

  engine::Frames read_stack() const;
  void forget_finished();

  engine::Realm& realm_;
  Allowance::Pace& pace_;
  boost::unordered_flat_map<const char*, Api> apis_;
  Pending pending_;
  Chain running_;
  Allowance tick_stacks_{kStacksInReserve};
  Chain tick_;
  std::uint64_t step_ = 1;
  loop::Cause last_ = loop::kNoCause;
  std::size_t added_since_sweep_ = 0;
};

}  // namespace bucle::doctor
