#pragma once

#include <list>
#include <memory>

#include "io/port.h"
#include "io/system_network.h"

struct uv_loop_s;

namespace bucle::io {

// The port's real side: libuv as the poller, and the process's thread pool.
class SystemPort final : public Port {
 public:
  // Marks something real as under way for as long as it exists, so virtual time waits for it.
  class InFlight {
   public:
    explicit InFlight(SystemPort& port) : port_{port} { ++port_.in_flight_; }
    ~InFlight() { --port_.in_flight_; }
    InFlight(const InFlight&) = delete;
    InFlight& operator=(const InFlight&) = delete;

   private:
    SystemPort& port_;
  };

  // Under a virtual clock, sockets take the trouble to say when they are in flight.
  explicit SystemPort(bool virtual_time = false);
  ~SystemPort() override;

  void attach(loop::Loop& loop) override { loop_ = &loop; }
  void close() override;
  void finish_jobs() override;
  bool poll(loop::Duration timeout) override;
  bool in_flight() const override;
  void submit(Job job) override;
  SystemNetwork& network() override { return network_; }
  SystemPort& system() override { return *this; }
  const std::shared_ptr<Mailbox>& mailbox() override { return mailbox_; }

  loop::Loop& loop() const { return *loop_; }
  // Made on first use. Leave its handles referenced: that is how `poll` knows that there is
  // something to poll. Whether the program lives is for `loop::KeepAlive` to say.
  uv_loop_s* poller();
  // Makes it now, or returns a negative errno if the descriptors that it needs have run out.
  int start_poller();

  bool has_descriptors() const;

 private:
  struct Poller;
  struct RunningJob {
    Job job;
    loop::Cause cause;
    loop::KeepAlive keep_alive;
  };

  void finish(std::list<RunningJob>::iterator running);

  loop::Loop* loop_ = nullptr;
  std::shared_ptr<Mailbox> mailbox_ = std::make_shared<Mailbox>();
  std::unique_ptr<Poller> poller_;
  SystemNetwork network_;
  std::list<RunningJob> jobs_;
  std::size_t in_flight_ = 0;
};

}  // namespace bucle::io
