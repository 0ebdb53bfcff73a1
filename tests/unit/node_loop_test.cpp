#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "loop/inbox.h"
#include "virtual_node_loop.h"

namespace bucle::loop {

TEST(NodeLoop, InsideATimerAnImmediateRunsBeforeANewTimer) {
  VirtualNodeLoop node;
  node.set_timeout(5, [&] {
    node.set_timeout(1, node.note("timer"));
    node.set_immediate(node.note("immediate"));
  });
  node.run();
  EXPECT_EQ(node.notes, "immediate, timer");
  EXPECT_EQ(node.elapsed_ms(), 6);
}

TEST(NodeLoop, ATurnGoesFromPollToPendingToCheckToCloseToTimers) {
  VirtualNodeLoop node;
  node.start_io([&] {
    node.set_timeout(1, node.note("timer"));
    node.loop.post({node.note("close a")}, Delivery::kClose);
    node.loop.post({node.note("close b")}, Delivery::kClose);
    node.set_immediate(node.note("immediate"));
    node.loop.post({node.note("pending")}, Delivery::kPending);
    node.start_io(node.note("next poll"));
    node.clock.sleep(milliseconds{5});
  });
  node.run();
  EXPECT_EQ(node.notes, "pending, immediate, close b, close a, timer, next poll");
}

TEST(NodeLoop, ADueListEmptiesBeforeAnEarlierDeadlineInAnother) {
  VirtualNodeLoop node;
  node.set_timeout(10, node.note("10 at 10"));
  node.set_timeout(40, node.note("40 at 40"));
  node.clock.sleep(milliseconds{60});
  node.set_timeout(10, node.note("10 at 70"));
  node.clock.sleep(milliseconds{30});
  node.run();
  EXPECT_EQ(node.notes, "10 at 10, 10 at 70, 40 at 40");
}

TEST(NodeLoop, AnImmediateAddedInTheCheckPhaseWaitsForTheNextTurn) {
  VirtualNodeLoop node;
  node.set_immediate([&] {
    node.set_immediate(node.note("second turn"));
    node.start_io(node.note("poll"));
  });
  node.set_immediate(node.note("first turn"));
  node.run();
  EXPECT_EQ(node.notes, "first turn, poll, second turn");
}

TEST(NodeLoop, AnUnreferencedTimerRunsOnlyWhileSomethingElseHoldsTheLoop) {
  VirtualNodeLoop node;
  node.set_timeout(5, node.note("early"), false);
  node.set_timeout(10, node.note("held"));
  node.set_timeout(20, node.note("late"), false);
  node.run();
  EXPECT_EQ(node.notes, "early, held");
  EXPECT_EQ(node.elapsed_ms(), 10);
}

TEST(NodeLoop, EndsAtItsLimitWithWorkLeft) {
  VirtualNodeLoop node;
  node.loop.stop_at(milliseconds{50});
  node.set_timeout(40, node.note("in time"));
  node.set_timeout(60, node.note("too late"));
  node.run();
  EXPECT_EQ(node.notes, "in time");
  EXPECT_TRUE(node.loop.reached_limit() && node.loop.alive());
}

TEST(NodeLoop, TheScheduleDecidesWhetherAZeroTimerBeatsAnImmediate) {
  struct StartsAtOnce final : Schedule {
    std::size_t choose(Choice choice, std::size_t) override {
      return choice == Choice::kStartWithinMillisecond ? 1 : 0;
    }
  } starts_at_once;
  const auto order = [](Schedule* schedule) {
    VirtualNodeLoop node{schedule};
    node.set_timeout(1, node.note("timer"));
    node.set_immediate(node.note("immediate"));
    node.run();
    return node.notes;
  };
  EXPECT_EQ(order(nullptr), "timer, immediate");
  EXPECT_EQ(order(&starts_at_once), "immediate, timer");
}

TEST(NodeLoop, TheObserverHearsEachTimerBeginWithItsCause) {
  struct Log final : Observer {
    Cause scheduled(StepKind, std::string_view) override { return ++last; }
    void began(StepKind, Cause cause) override { causes.push_back(cause); }
    Cause last = kNoCause;
    std::vector<Cause> causes;
  } log;
  VirtualNodeLoop node{nullptr, &log};
  node.set_timeout(9, [] {});
  node.set_timeout(3, [] {});
  node.run();
  EXPECT_EQ(log.causes, (std::vector<Cause>{2, 1}));
}

TEST(Inbox, HoldsWhilePausedAndDropsWhenDestroyed) {
  VirtualNodeLoop node;
  auto inbox = std::make_unique<Inbox>(node.loop, kNoCause);
  inbox->post([&] { inbox->pause(); });
  inbox->post(node.note("held"));
  inbox->post([&] { inbox.reset(); });
  inbox->post(node.note("dropped"));
  node.set_timeout(5, [&] {
    node.note("resumed")();
    inbox->resume();
  });
  node.set_timeout(9, [] {});
  node.run();
  EXPECT_EQ(node.notes, "resumed, held");
}

// Each timer sets the next few from its callback, and some callbacks take time.
TEST(NodeLoop, EveryTimerFiresOnceNeverEarlyAndInOrderWithinItsDuration) {
  EXPECT_TRUE(rc::check([] {
    const auto delays = *rc::gen::container<std::vector<int>>(rc::gen::inRange(1, 12));
    VirtualNodeLoop node;
    std::size_t made = 0;
    std::size_t fired = 0;
    std::map<int, std::size_t> last_fired;
    std::function<void()> set_two = [&] {
      for (int round = 0; round < 2 && made < delays.size(); ++round) {
        const int delay = delays[made++];
        node.set_timeout(delay, [&, delay, serial = made, start = node.elapsed_ms()] {
          RC_ASSERT(node.elapsed_ms() >= start + delay);
          RC_ASSERT(std::exchange(last_fired[delay], serial) < serial);
          ++fired;
          node.clock.sleep(microseconds{delay * 300});
          set_two();
        });
      }
    };
    set_two();
    node.run();
    RC_ASSERT(fired == delays.size());
  }));
}

TEST(TimerLists, YieldsExactlyThePendingTimersAfterAnyChanges) {
  EXPECT_TRUE(rc::check([](const std::vector<std::pair<std::uint8_t, std::uint8_t>>& changes) {
    TimerLists lists;
    std::map<TimerLists::Slot, std::int64_t> due;
    std::map<TimerLists::Slot, int> durations;
    std::int64_t now = 0;
    const auto fire_due = [&] {
      for (auto slot = lists.first_due(now); slot != TimerLists::kNone;
           slot = lists.first_due(now)) {
        RC_ASSERT(due.at(slot) <= now);
        lists.take(slot);
        due.erase(slot);
      }
      for (const auto& [slot, when] : due) RC_ASSERT(when > now && when >= lists.next_expiry());
    };
    for (const auto& [action, number] : changes) {
      const auto some = [&] { return std::next(due.begin(), number % std::ssize(due))->first; };
      if (action % 5 < 2 || due.empty()) {
        const auto slot = lists.add(now, 1 + number % 16, true, kNoCause);
        RC_ASSERT(due.emplace(slot, now + (durations[slot] = 1 + number % 16)).second);
      } else if (action % 5 == 2) {
        lists.remove(some());
        due.erase(some());
      } else if (action % 5 == 3) {
        lists.restart(some(), now);
        due[some()] = now + durations[some()];
      } else {
        now += number % 4;
        fire_due();
      }
      RC_ASSERT(lists.referenced() == due.size());
    }
    now += 16;
    fire_due();
    RC_ASSERT(lists.empty());
  }));
}

}  // namespace bucle::loop
