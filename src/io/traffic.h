#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace bucle::io {

// Tells virtual time whether a real socket has something on its way. The two ends of a connection
// within the process find each other by its name, on any thread, and are in flight only while one
// has sent what the other is waiting for. An end without a partner leads outside, where anything
// may come at any time.
class Traffic {
 public:
  struct End {
    std::uint64_t sent = 0;
    std::uint64_t received = 0;
    bool ended = false;
    bool receiving = false;
    bool referenced = true;
    bool connecting = false;
    std::uint32_t queued_writes = 0;
  };

  // Whether any socket of the process is in flight.
  static bool in_flight();

  Traffic();
  ~Traffic();
  Traffic(const Traffic&) = delete;
  Traffic& operator=(const Traffic&) = delete;

  // At most once. Both ends give the same name.
  void join(std::string connection_name);
  // Change `end`, then publish it.
  void publish();
  End end;

 private:
  struct Connection;
  std::shared_ptr<Connection> connection_;
  std::size_t side_ = 0;
};

}  // namespace bucle::io
