#pragma once

#include <mutex>
#include <vector>

#include "io/virtual/virtual_port.h"
#include "io/world.h"
#include "loop/virtual_clock.h"

namespace bucle::io {

// A program in virtual time. Its threads share one clock and take turns, one at a time, so the
// clock knows when none of them has anything to run. Unless a method says otherwise, only the
// thread that has the turn may call it.
class VirtualWorld : public World {
 public:
  // The processor time after which a worker's turn is taken from it.
  static constexpr loop::Duration kLongestTurn = loop::milliseconds{300};

  // `origin` is the calendar's first reading.
  explicit VirtualWorld(loop::Duration origin);
  Seat add_thread() override;
  loop::VirtualClock& clock() { return clock_; }
  std::size_t threads() const { return ports_.size(); }
  bool is_main(const VirtualPort& port) const { return ports_.front() == &port; }

 protected:
  Seat seat_for(std::unique_ptr<VirtualPort> port);
  // `port` has something to do. Says whether it gets the turn now.
  virtual bool grants_turn(VirtualPort& /*port*/) { return true; }
  // No thread can run before `deadline`. Returns how far the clock may go instead.
  virtual loop::Time limit_wait(loop::Time deadline) { return deadline; }

  virtual bool in_flight() const;
  // Only unreferenced timers have run for so long that nothing else is to be expected of them.
  bool gone_quiet();
  void end_quiet() { quiet_since_ = clock_.now(); }

 private:
  friend class VirtualPort;
  class Everything;

  void join(VirtualPort& port);
  // From the port's own thread, which need not have the turn.
  void await_turn(VirtualPort& port);
  void leave(VirtualPort& port);

  // Lets other threads run if any can. They go first only if `others_first`.
  void offer_turn(VirtualPort& me, bool others_first);
  // Until `me` has work or its deadline has come. False if it was a real wait that ended.
  bool sleep(VirtualPort& me, loop::Time deadline);
  void note_activity() { ++activity_; }

  bool can_run(VirtualPort& port);
  bool run_others(VirtualPort& me, bool others_first);
  bool pass_time(VirtualPort& me);
  void hand_over(VirtualPort& me, VirtualPort& next);
  void watch_turns();

  loop::VirtualClock clock_;
  std::vector<VirtualPort*> ports_;
  // Counts the turns in which a thread may have written to another's descriptor.
  std::uint64_t activity_ = 0;
  loop::Time quiet_since_{};

  std::mutex mutex_;  // Guards `holder_`, the interrupters, and changes to `ports_`.
  VirtualPort* holder_ = nullptr;
  std::uint64_t hand_overs_ = 0;
  bool watching_ = false;
};

}  // namespace bucle::io
