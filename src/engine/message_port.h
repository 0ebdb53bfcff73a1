#pragma once

#include "engine/channel.h"
#include "engine/resource.h"

namespace bucle::engine {

// One end of a channel, as lib/internal/threads/endpoint.ts holds it.
class PortHandle final : public Resource {
 public:
  class Receiver;

  PortHandle(Realm& realm, ChannelEnd end);
  ~PortHandle() override;

  // Gives the end away with the messages that it has not delivered. This handle then closes.
  ChannelEnd release();
  Receiver& receiver() const { return *receiver_; }

 private:
  std::shared_ptr<Receiver> receiver_;  // Shared with the loop's queues.
};

}  // namespace bucle::engine
