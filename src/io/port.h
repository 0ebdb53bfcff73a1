#pragma once

#include <memory>
#include <string_view>

#include "io/job.h"
#include "io/mailbox.h"
#include "loop/loop.h"

namespace bucle::io {

class Network;
class SystemPort;
class VirtualPort;

// Everything that a program can wait for, other than time, starts here. There are two sides:
// `SystemPort` does it for real, and the simulation does it in an order that a schedule picks.
class Port : public loop::Port {
 public:
  // Completions go to `loop` from now on. It must stay until `close` has returned.
  virtual void attach(loop::Loop& loop) = 0;
  // Abandons what has not started and waits for the jobs that have.
  virtual void close() = 0;
  // The same, but letters can still be sent and received.
  virtual void finish_jobs() = 0;

  // Holds the loop until the job is done.
  virtual void submit(Job job) = 0;

  virtual Network& network() = 0;

  // Call before creating, changing or removing the file at `path`, whether in a job or not, and
  // before connecting to another program's server at `address`. A search would repeat the effect
  // in each run, so there the call may end the run instead of returning.
  virtual void will_write(std::string_view /*path*/) {}
  virtual void will_connect_outside(std::string_view /*address*/) {}

  // Call after sending something to another thread. In a search, threads take turns here.
  // To block for another thread, loop on `Clock::wait` and have that thread send a letter.
  virtual void yield() {}

  // Delivers the news of something real, such as a child's exit, which a search may hold back.
  // `origin` comes from `name_operation`, called when the operation began.
  virtual std::uint32_t name_operation(std::string_view /*label*/) { return 0; }
  virtual void pass_on(std::uint32_t /*origin*/, loop::Action record) { record(); }

  // Null on the real clock.
  virtual VirtualPort* in_virtual_time() { return nullptr; }

  // For what is real in every mode: children, signals, terminals and watchers.
  virtual SystemPort& system() = 0;
  virtual const std::shared_ptr<Mailbox>& mailbox() = 0;
};

}  // namespace bucle::io
