#include "loop/web_loop.h"

#include <gtest/gtest.h>

#include <functional>
#include <map>
#include <string>

#include "loop/virtual_clock.h"

namespace bucle::loop {
namespace {

using namespace std::chrono_literals;
using Body = std::function<void()>;
using Slot = WebLoop::Slot;

// A page whose callbacks are C++ functions. Each step leaves a note, with its time in `times`.
class WebLoopTest : public testing::Test, Port, Schedule {
 protected:
  Slot on(Slot slot, std::string name, Body body = [] {}) {
    callbacks_[slot] = {std::move(name), std::move(body)};
    return slot;
  }
  Slot timer(Duration delay, std::string name, Body body = [] {}) {
    return on(loop.set_timer(delay, false), std::move(name), std::move(body));
  }
  Slot task(std::string name, Priority priority = Priority::kNormal, Body body = [] {}) {
    return on(loop.queue_task(Phase::kScheduler, "task", priority), std::move(name),
              std::move(body));
  }
  Slot frame(std::string name, Body body = [] {}) {
    return on(loop.request_frame_callback(), std::move(name), std::move(body));
  }
  Slot idle(std::string name, Body body = [] {}) {
    return on(loop.request_idle_callback(), std::move(name), std::move(body));
  }

  std::string run() {
    for (WebLoop::Step step = loop.next(); step.kind != WebLoop::Step::kEnd; step = loop.next()) {
      if (step.kind == WebLoop::Step::kCompletion) {
        loop.run_completion();
      } else if (step.kind == WebLoop::Step::kRendering) {
        rendering_steps.push_back(step.phase);
      } else {
        const auto [name, body] = callbacks_[step.slot];
        note(name);
        body();
      }
    }
    return notes_;
  }
  void note(const std::string& name) {
    notes_ += (notes_.empty() ? "" : " ") + name;
    times.push_back(whole_ms(clock.now()));
  }

  using Times = std::vector<std::int64_t>;
  VirtualClock clock;
  WebLoop loop{{clock, *this, this}};
  Times times;
  std::vector<Phase> rendering_steps;
  std::map<Choice, std::size_t> choices;

 private:
  bool poll(Duration) override { return false; }
  bool in_flight() const override { return false; }
  std::size_t choose(Choice choice, std::size_t) override { return choices[choice]; }

  std::map<Slot, std::pair<std::string, Body>> callbacks_;
  std::string notes_;
};

TEST_F(WebLoopTest, TasksRunByPriorityAndThenByAge) {
  task("background", Priority::kBackground);
  timer(0ms, "timer");
  task("normal");
  task("continuation", Priority::kContinuation);
  task("blocking", Priority::kUserBlocking);
  on(loop.queue_input("click", 0ms), "input");
  EXPECT_EQ(run(), "input blocking continuation timer normal background");
}

TEST_F(WebLoopTest, ATaskKeepsItsAgeWhenItsPriorityChanges) {
  task("a");
  const Slot moved = task("b", Priority::kBackground);
  task("c");
  loop.set_priority(moved, Priority::kNormal);
  EXPECT_EQ(run(), "a b c");
}

TEST_F(WebLoopTest, TimersRunByDeadlineAndNeverWhenCancelled) {
  timer(20ms, "late");
  timer(10ms, "first");
  const Slot doomed = timer(10ms, "doomed");
  timer(10ms, "second");
  loop.cancel(doomed);
  EXPECT_EQ(run(), "first second late");
  EXPECT_EQ(times, (Times{10, 10, 20}));
}

TEST_F(WebLoopTest, ATimerThatFellDueQueuesBehindWhatItsTaskPosted) {
  timer(1ms, "delayed");
  clock.sleep(3ms);
  timer(0ms, "undelayed");
  EXPECT_EQ(run(), "undelayed delayed");
}

TEST_F(WebLoopTest, APostedTaskWaitsForAtMostThreeDueTimers) {
  timer(2ms, "0", [&] { task("posted"); });
  for (const char* name : {"1", "2", "3", "4"}) timer(2ms, name);
  clock.sleep(5ms);
  EXPECT_EQ(run(), "0 1 2 3 posted 4");
}

TEST_F(WebLoopTest, TheSeventhNestedTimerWaitsFourMilliseconds) {
  const Body again = [&] {
    if (times.size() < 8) timer(0ms, "t", again);
  };
  again();
  run();
  EXPECT_EQ(times, (Times{0, 0, 0, 0, 0, 0, 4, 8}));
}

TEST_F(WebLoopTest, AnIntervalKeepsItsBeatAndSkipsMissedTicks) {
  const Slot interval = loop.set_timer(40ms, true);
  on(interval, "tick", [&] {
    if (times.size() == 1) clock.sleep(130ms);
    if (times.size() == 4) loop.cancel(interval);
  });
  run();
  EXPECT_EQ(times, (Times{40, 170, 200, 240}));
}

TEST_F(WebLoopTest, AFrameTakesItsStepsInOrder) {
  loop.request_frame();
  run();
  using enum Phase;
  EXPECT_EQ(rendering_steps, (std::vector{kResize, kScroll, kMediaQueries, kAnimations, kLayout,
                                          kIntersections, kPaint}));
}

TEST_F(WebLoopTest, ACallbackRequestedInAFrameWaitsForTheNext) {
  loop.set_frame_interval(20ms);
  frame("a", [&] {
    frame("c");
    task("task", Priority::kUserBlocking);
  });
  frame("b");
  EXPECT_EQ(run(), "a b task c");
  EXPECT_EQ(times, (Times{20, 20, 20, 40}));
}

TEST_F(WebLoopTest, UrgentTasksHoldAFrameBackForATenthOfASecond) {
  frame("frame");
  const Body work = [&] {
    clock.sleep(30ms);
    if (times.size() < 6) task("w", Priority::kUserBlocking, work);
  };
  task("w", Priority::kUserBlocking, work);
  EXPECT_EQ(run(), "w w w w frame w");
}

TEST_F(WebLoopTest, TheFrameAfterAnInputGoesBeforeOtherTasks) {
  on(loop.queue_input("click", 5ms), "click", [&] {
    task("blocking", Priority::kUserBlocking);
    frame("frame");
  });
  EXPECT_EQ(run(), "click frame blocking");
}

TEST_F(WebLoopTest, IdleCallbacksWaitForTasksAndFrames) {
  idle("idle", [&] { task("posted"); });
  idle("later");
  task("background", Priority::kBackground);
  frame("frame");
  EXPECT_EQ(run(), "background frame idle posted later");
}

TEST_F(WebLoopTest, AnIdlePeriodEndsAtTheNextTimerOrAfterFiftyMilliseconds) {
  Times deadlines;
  const Body read = [&] { deadlines.push_back(whole_ms(loop.idle_deadline())); };
  timer(30ms, "timer");
  idle("first", [&] {
    read();
    idle("second", read);
  });
  EXPECT_EQ(run(), "first timer second");
  EXPECT_EQ(deadlines, (Times{30, 80}));
}

TEST_F(WebLoopTest, AHiddenPageHasNoFramesUntilItIsShown) {
  frame("frame");
  loop.set_hidden(true);
  EXPECT_EQ(run(), "");
  loop.set_hidden(false);
  EXPECT_EQ(run(), "frame");
}

TEST_F(WebLoopTest, AHiddenPageWakesEachSecondAndLaterEachMinute) {
  loop.set_hidden(true);
  const Slot interval = loop.set_timer(100ms, true);
  on(interval, "tick", [&] {
    if (clock.now() > 6min + 1s) loop.cancel(interval);
  });
  run();
  EXPECT_EQ((Times{times.begin(), times.begin() + 2}), (Times{1000, 2000}));
  EXPECT_EQ((Times{times.end() - 4, times.end()}), (Times{299'000, 300'000, 360'000, 420'000}));
}

TEST_F(WebLoopTest, AnUnreferencedTaskDoesNotHoldTheLoop) {
  loop.set_referenced(timer(5ms, "early"), false);
  loop.set_referenced(timer(50ms, "late"), false);
  timer(10ms, "held");
  EXPECT_EQ(run(), "early held");
}

TEST_F(WebLoopTest, StopsAtItsLimit) {
  on(loop.set_timer(10ms, true), "tick");
  loop.stop_at(25ms);
  EXPECT_EQ(run(), "tick tick");
  EXPECT_TRUE(loop.alive());
}

TEST_F(WebLoopTest, ASearchMayDelayAReplyButNeverReordersOwnTasks) {
  choices[Choice::kTaskQueue] = 1;
  on(loop.queue_task(Phase::kNetwork, "fetch"), "reply");
  timer(0ms, "timer");
  task("task");
  EXPECT_EQ(run(), "timer task reply");
}

TEST_F(WebLoopTest, ASearchMayLetATimerFallDueInAChainOfTasks) {
  choices[Choice::kSlowTask] = 1;
  timer(2ms, "timer");
  task("a", Priority::kNormal, [&] { task("b"); });
  EXPECT_EQ(run(), "a timer b");
}

TEST_F(WebLoopTest, ASearchMayLetOneTaskOutlastTheTimersOfFourMilliseconds) {
  choices[Choice::kSlowTask] = choices[Choice::kSlowerTask] = 1;
  task("task", Priority::kNormal, [&] { task("next"); });
  for (const int delay : {1, 3, 5}) timer(milliseconds{delay}, std::to_string(delay));
  EXPECT_EQ(run(), "task 1 3 next 5");
}

TEST_F(WebLoopTest, ASearchMayLetATimerOvertakeABackgroundTask) {
  choices[Choice::kSlowTask] = 1;
  timer(2ms, "timer");
  task("background", Priority::kBackground);
  EXPECT_EQ(run(), "timer background");
}

TEST_F(WebLoopTest, ASearchMayPutTheFirstFrameBeforeATimer) {
  choices[Choice::kFramePosition] = 2;
  timer(0ms, "timer");
  frame("frame");
  EXPECT_EQ(run(), "frame timer");
}

TEST_F(WebLoopTest, ASearchMayPutAFrameBetweenTwoTasks) {
  choices[Choice::kFramePosition] = 1;
  timer(0ms, "before");
  frame("frame");
  timer(0ms, "after");
  EXPECT_EQ(run(), "before frame after");
}

TEST_F(WebLoopTest, ASearchMayBringTheSecondFrameSoonButKeepsBeatsAnIntervalApart) {
  choices[Choice::kLateFrame] = 1;
  Times beats;
  const auto note_beat = [&] { beats.push_back(whole_ms(loop.frame_time())); };
  const auto two_frames = [&] {
    frame("first", [&] {
      note_beat();
      timer(5ms, "timer");
      frame("second", note_beat);
    });
  };
  two_frames();
  timer(100ms, "still", two_frames);
  EXPECT_EQ(run(), "first second timer still first second timer");
  EXPECT_EQ(times, (Times{16, 17, 21, 100, 101, 102, 106}));
  EXPECT_EQ(beats, (Times{1, 17, 85, 102}));
}

}  // namespace
}  // namespace bucle::loop
