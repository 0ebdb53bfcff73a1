#pragma once

#include <memory>
#include <string>
#include <utility>

#include "io/mailbox.h"
#include "loop/loop.h"
#include "loop/message_source.h"

// The queues that carry messages between threads. Nothing here touches V8.
namespace bucle::engine {

struct Parcel;

// A value in one of two forms, or in neither as the news that the other end has closed.
struct Message {
  std::string brief;  // A small value, as lib/internal/clone/brief.ts writes it.
  std::shared_ptr<Parcel> parcel;
  loop::Cause cause = loop::kNoCause;   // Only if it was sent on the receiver's own thread.
  loop::Cause tapped = loop::kNoCause;  // Otherwise, what the sender's `Tap` calls it.

  bool is_farewell() const { return brief.empty() && !parcel; }
};

using Messages = loop::Fifo<Message>;

// One end of a channel. It belongs to one thread at a time, or travels inside a parcel.
// Destroying it tells the other end.
class ChannelEnd {
 public:
  struct Queue;

  static std::pair<ChannelEnd, ChannelEnd> make_pair();
  // An end whose messages go to every other end of the same name in the process.
  static ChannelEnd join(const std::string& name);

  ChannelEnd() = default;
  ChannelEnd(ChannelEnd&&) = default;
  ChannelEnd& operator=(ChannelEnd&& other) noexcept;
  ~ChannelEnd() { close(); }
  explicit operator bool() const { return incoming_ != nullptr; }

  // `loop` is the sender's. Says whether the message may have gone to another thread.
  bool send(Message message, loop::Loop& loop);
  bool sends_to(const ChannelEnd& other) const { return outgoing_ && outgoing_ == other.incoming_; }

  // From now on an arrival offers `source` to `loop`, whose mailbox is given.
  void listen(loop::Loop& loop, std::shared_ptr<io::Mailbox> mailbox,
              std::weak_ptr<loop::MessageSource> source);
  // Stops that, and puts back what was collected and not delivered.
  void unlisten(Messages undelivered);
  // Moves what has arrived to the back of `messages`. After one offer there are no more, which is
  // what batches wake-ups, until a call has found nothing or has asked for the next.
  void collect(Messages& messages, bool offer_next);

 private:
  void close();

  std::shared_ptr<Queue> incoming_;
  std::shared_ptr<Queue> outgoing_;  // Null in a broadcast.
};

}  // namespace bucle::engine
