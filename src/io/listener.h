#pragma once

#include <memory>
#include <optional>

#include "io/stream.h"
#include "loop/inbox.h"

namespace bucle::io {

// A listening socket. This class holds the loop and delivers connections; a side of the port
// derives from it and records them. Callbacks and destruction follow the rules of `Stream`.
class Listener {
 public:
  class Acceptor {
   public:
    virtual void on_connection(OrErrno<std::unique_ptr<Stream>> connection) = 0;

   protected:
    ~Acceptor() = default;
  };

  virtual ~Listener();
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;

  // Set one before the loop goes on.
  void set_acceptor(Acceptor* acceptor) { acceptor_ = acceptor; }
  void set_referenced(bool referenced) { keep_alive_.set_referenced(referenced); }
  // Closes at once, with the connections not yet delivered. `closed` runs in the close phase.
  void close(loop::Action closed);

  virtual OrErrno<Address> address() const = 0;
  virtual int descriptor() const { return -1; }

 protected:
  Listener(loop::Loop& loop, Address::Family family);

  void record_connection(OrErrno<std::unique_ptr<Stream>> connection);
  // Stops listening. The derived destructor does the same if this was never called.
  virtual void release() = 0;

  loop::Loop& loop() const { return loop_; }
  loop::Cause cause() const { return cause_; }

 private:
  loop::Loop& loop_;
  loop::Cause cause_;
  loop::KeepAlive keep_alive_;
  std::optional<loop::Inbox> inbox_;
  Acceptor* acceptor_ = nullptr;
};

}  // namespace bucle::io
