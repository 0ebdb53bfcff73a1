#include "io/blocking_child.h"

#include <deque>

#include "loop/real_clock.h"

namespace bucle::io {
namespace {

// Runs completions in the order in which they come.
class PlainLoop final : public loop::Loop {
 public:
  using Loop::Loop;

  void run() {
    while (registry().holds_loop()) {
      if (ready_.empty()) wait(loop::kNever);
      while (!ready_.empty()) ready_.take().run();
    }
  }

 private:
  void enqueue(loop::Completion completion, loop::Delivery) override {
    ready_.push(std::move(completion));
  }

  loop::Fifo<loop::Completion> ready_;
};

class BlockingRun {
 public:
  explicit BlockingRun(const ChildLimits& limits) : limits_{limits} { port_.attach(loop_); }

  ChildReport run(const Command& command, std::string_view input) && {
    report_.error =
        child_.spawn(command, pipes_, [this](Child::Exit exit) { report_.exit = exit; });
    if (report_.error != 0) return std::move(report_);
    report_.pid = child_.pid();
    report_.output.resize(pipes_.size());
    for (std::size_t index = 0; index < pipes_.size(); ++index) {
      if (!pipes_[index]) continue;
      if (index == 0) {
        feed(*pipes_[0], input);
      } else {
        pipes_[index]->set_reader(&collectors_.emplace_back(*this, report_.output[index]));
        pipes_[index]->start_reading();
      }
    }
    if (limits_.time != loop::kNever) {
      loop_.set_alarm(clock_.now() + limits_.time, {[this] { give_up(UV_ETIMEDOUT); }});
    }
    loop_.run();
    return std::move(report_);
  }

 private:
  struct Collector final : Stream::Reader {
    Collector(BlockingRun& owner, std::string& text) : run{owner}, output{text} {}

    void on_data(std::string_view bytes) override {
      output += bytes;
      run.collected_ += bytes.size();
      if (run.collected_ > run.limits_.output) run.give_up(UV_ENOBUFS);
    }
    void on_end(int status) override { run.note(status); }

    BlockingRun& run;
    std::string& output;
  };

  void feed(Stream& pipe, std::string_view input) {
    if (!input.empty()) pipe.write({&input, 1}, [this](int status) { note(status); });
    pipe.shutdown([](int) {});
  }

  void note(int status) {
    if (report_.error == 0) report_.error = status;
  }

  // The pipes go too, since a grandchild could hold them open for ever.
  void give_up(int reason) {
    if (report_.error != UV_ETIMEDOUT && report_.error != UV_ENOBUFS) report_.error = reason;
    if (child_.kill(limits_.kill_signal) == UV_EINVAL) child_.kill(SIGKILL);
    pipes_.clear();
  }

  const ChildLimits& limits_;
  loop::RealClock clock_;
  SystemPort port_;
  PlainLoop loop_{{clock_, port_}};
  Child child_{port_};
  Child::Pipes pipes_;
  std::deque<Collector> collectors_;
  std::size_t collected_ = 0;
  ChildReport report_;
};

}  // namespace

ChildReport run_child(const Command& command, std::string_view input, const ChildLimits& limits) {
  return BlockingRun{limits}.run(command, input);
}

}  // namespace bucle::io
