#include "io/system_port.h"

#include <sys/eventfd.h>
#include <unistd.h>
#include <uv.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "io/spinner.h"
#include "io/thread_pool.h"
#include "io/traffic.h"

namespace bucle::io {

struct SystemPort::Poller {
  uv_loop_t loop{};
  uv_async_t bell{};
  uv_timer_t timeout{};
  loop::Action ring = [this] { uv_async_send(&bell); };

  Poller() {
    int status = uv_loop_init(&loop);
    if (status == 0) status = uv_async_init(&loop, &bell, nullptr);
    if (status != 0) {
      std::fprintf(stderr, "bucle: cannot start the poller: %s\n", uv_strerror(status));
      std::_Exit(1);
    }
    uv_timer_init(&loop, &timeout);
    uv_unref(reinterpret_cast<uv_handle_t*>(&bell));
    uv_unref(reinterpret_cast<uv_handle_t*>(&timeout));
  }

  ~Poller() {
    uv_close(reinterpret_cast<uv_handle_t*>(&bell), nullptr);
    uv_close(reinterpret_cast<uv_handle_t*>(&timeout), nullptr);
    uv_run(&loop, UV_RUN_NOWAIT);
    uv_loop_close(&loop);
  }

  void sleep(loop::Duration duration) {
    if (duration != loop::kNever) {
      uv_update_time(&loop);
      const auto ms = std::chrono::ceil<loop::milliseconds>(duration).count();
      uv_timer_start(&timeout, [](uv_timer_t*) {}, static_cast<std::uint64_t>(ms), 0);
    }
    uv_run(&loop, UV_RUN_ONCE);
    uv_timer_stop(&timeout);
  }
};

SystemPort::SystemPort(bool virtual_time) : network_{*this, virtual_time} {}
SystemPort::~SystemPort() = default;

uv_loop_s* SystemPort::poller() {
  if (!poller_) poller_ = std::make_unique<Poller>();
  return &poller_->loop;
}

int SystemPort::start_poller() {
  if (poller_) return 0;
  // libuv aborts the process if it runs out part of the way through, so they are counted first.
  int trial[8];
  for (int& descriptor : trial) descriptor = eventfd(0, EFD_CLOEXEC);
  const bool enough = std::ranges::min(trial) >= 0;
  for (const int descriptor : trial) ::close(descriptor);
  if (!enough) return UV_EMFILE;
  poller();
  return 0;
}

bool SystemPort::has_descriptors() const { return poller_ && uv_loop_alive(&poller_->loop) != 0; }

bool SystemPort::poll(loop::Duration timeout) {
  const std::uint64_t before = loop_->posted();
  bool may_sleep = timeout > loop::Duration::zero();
  // A worker that has just written is likely to answer again, and sooner than a sleep would end.
  static constinit thread_local bool had_letters = false;
  if (may_sleep && (had_letters || !jobs_.empty())) {
    static constinit thread_local Spinner spinner;
    may_sleep = !spinner.spin_until([this] { return mailbox_->has_letters(); });
  }
  // With no descriptor open, a turn of the loop makes no system call.
  if (!has_descriptors()) {
    if (may_sleep) mailbox_->wait(timeout);
  } else if (may_sleep && mailbox_->begin_sleep_elsewhere(poller_->ring)) {
    poller_->sleep(timeout);
    mailbox_->end_sleep_elsewhere();
  } else {
    uv_run(&poller_->loop, UV_RUN_NOWAIT);
  }
  had_letters = mailbox_->open_letters();
  return loop_->posted() != before;
}

bool SystemPort::in_flight() const {
  return in_flight_ > 0 || !jobs_.empty() || Traffic::in_flight();
}

void SystemPort::submit(Job job) {
  const loop::Cause cause = loop_->announce(loop::StepKind::kIo, job.label);
  loop::KeepAlive keep_alive{loop_->registry(), job.resource_type, cause};
  const auto running = jobs_.insert(jobs_.end(), {std::move(job), cause, std::move(keep_alive)});
  auto task = [this, running] {
    running->job.work();
    // The port may be gone as soon as the letter is in. Captured, this would not fit in an action.
    const std::shared_ptr mailbox = mailbox_;
    mailbox->send([this, running] { finish(running); });
  };
  ThreadPool::shared().run(this, std::move(task), cause);
}

void SystemPort::finish(std::list<RunningJob>::iterator running) {
  const loop::Cause cause = running->cause;
  std::list<RunningJob> finished;
  finished.splice(finished.end(), jobs_, running);
  loop_->post({[finished = std::move(finished)]() mutable {
                 finished.front().keep_alive.release();
                 finished.front().job.done();
               },
               cause});
}

void SystemPort::finish_jobs() {
  const std::size_t never_started = ThreadPool::shared().cancel(this);
  while (jobs_.size() > never_started) {
    mailbox_->wait(loop::kNever);
    mailbox_->open_letters();
  }
  jobs_.clear();
}

void SystemPort::close() {
  finish_jobs();
  mailbox_->close();
}

}  // namespace bucle::io
