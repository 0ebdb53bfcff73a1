#pragma once

#include <atomic>
#include <condition_variable>

#include "io/system_port.h"

namespace bucle::io {

class VirtualWorld;

// One thread's port in virtual time. Its I/O is real; what it adds is that the thread runs only
// while it has its world's turn, and gives the turn up where it would sleep.
class VirtualPort : public Port {
 public:
  explicit VirtualPort(VirtualWorld& world);
  ~VirtualPort() override;

  void attach(loop::Loop& loop) override;
  void finish_jobs() override { system_.finish_jobs(); }
  void close() override;
  bool poll(loop::Duration timeout) override;
  bool in_flight() const override { return system_.in_flight(); }
  void submit(Job job) override { system_.submit(std::move(job)); }
  Network& network() override { return system_.network(); }
  void yield() override;
  SystemPort& system() override { return system_; }
  const std::shared_ptr<Mailbox>& mailbox() override { return system_.mailbox(); }
  VirtualPort* in_virtual_time() override { return this; }

  // What `Clock::wait` does on this thread.
  void wait(loop::Time deadline);
  // The program has read the clock, as it does while it spins.
  void note_spin();
  // The program is about to use shared memory, so another thread may go first.
  void touch_shared_memory();

  // `interrupt` is called from another thread when this one has kept the turn for too long. It
  // must make this thread call `give_way` soon.
  void set_interrupter(loop::Action interrupt);
  void give_way();
  // Grows while the loop turns. Any thread may read it.
  std::uint64_t polls() const { return polls_.load(std::memory_order_relaxed); }

 protected:
  virtual void begin_poll() {}
  // Records what is ready without waiting.
  virtual void collect() { system_.poll(loop::Duration::zero()); }
  // Whether `collect` has something to do, other than for real descriptors.
  virtual bool has_work() { return system_.mailbox()->has_letters(); }

  loop::Loop& loop() const { return system_.loop(); }

 private:
  friend class VirtualWorld;
  void count_poll();

  VirtualWorld& world_;
  SystemPort system_{true};
  std::atomic<std::uint64_t> polls_ = 0;
  std::uint64_t spins_ = 0;
  std::uint32_t interrupts_in_a_row_ = 0;

  // The world's notes on this thread.
  std::condition_variable turn_given_;
  loop::Action interrupt_;
  bool asleep_ = false;
  loop::Time deadline_ = loop::kNever;
  std::uint64_t looked_at_ = 0;
};

}  // namespace bucle::io
