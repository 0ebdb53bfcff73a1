#include "engine/channel.h"

#include <atomic>
#include <map>
#include <mutex>

#include "engine/realm.h"
#include "engine/tap.h"

namespace bucle::engine {

struct ChannelEnd::Queue {
  using Members = std::multimap<std::string, std::shared_ptr<Queue>>;

  std::mutex mutex;
  Messages messages;
  bool closed = false;
  bool offers_next = false;
  std::atomic<loop::Loop*> loop = nullptr;
  std::shared_ptr<io::Mailbox> mailbox;
  std::weak_ptr<loop::MessageSource> source;
  Members::iterator membership;

  // `sender` is this thread's loop. Says whether the receiver is elsewhere.
  bool push(Message message, loop::Loop* sender) {
    const bool is_local = sender != nullptr && loop == sender;
    if (is_local && !message.is_farewell()) {
      message.cause = sender->announce(loop::StepKind::kMessage, "postMessage");
    } else if (Tap::current != nullptr && !message.is_farewell()) {
      message.tapped = Tap::current->sent("postMessage");
    }
    std::unique_lock lock{mutex};
    if (closed) return false;
    messages.push(std::move(message));
    if (!std::exchange(offers_next, false) || loop == nullptr) return !is_local;
    auto offer = [&receiver = *loop, source = source] {
      if (auto alive = source.lock()) receiver.offer(std::move(alive));
    };
    if (is_local) {
      lock.unlock();
      offer();
    } else {
      // The receiver wakes only to want this lock.
      const std::shared_ptr<io::Mailbox> address = mailbox;
      lock.unlock();
      address->send(std::move(offer));
    }
    return !is_local;
  }
};

namespace {

struct Broadcasts {
  std::mutex mutex;
  ChannelEnd::Queue::Members members;
};

// Never destroyed, since threads may outlive `main`.
Broadcasts& broadcasts() {
  static auto* const all = new Broadcasts;
  return *all;
}

// A message may hold an end with messages of its own, to any depth, so this must not recurse.
void discard(Messages messages) {
  static constinit thread_local std::vector<Messages>* backlog = nullptr;
  if (messages.empty()) return;
  if (backlog != nullptr) return backlog->push_back(std::move(messages));
  std::vector<Messages> pending;
  backlog = &pending;
  messages = {};
  while (!pending.empty()) {
    const Messages last = std::move(pending.back());
    pending.pop_back();
  }
  backlog = nullptr;
}

}  // namespace

std::pair<ChannelEnd, ChannelEnd> ChannelEnd::make_pair() {
  std::pair<ChannelEnd, ChannelEnd> ends;
  ends.first.incoming_ = ends.second.outgoing_ = std::make_shared<Queue>();
  ends.second.incoming_ = ends.first.outgoing_ = std::make_shared<Queue>();
  return ends;
}

ChannelEnd ChannelEnd::join(const std::string& name) {
  ChannelEnd end;
  end.incoming_ = std::make_shared<Queue>();
  const std::scoped_lock lock{broadcasts().mutex};
  end.incoming_->membership = broadcasts().members.emplace(name, end.incoming_);
  return end;
}

ChannelEnd& ChannelEnd::operator=(ChannelEnd&& other) noexcept {
  close();
  incoming_ = std::move(other.incoming_);
  outgoing_ = std::move(other.outgoing_);
  return *this;
}

bool ChannelEnd::send(Message message, loop::Loop& loop) {
  if (outgoing_) return outgoing_->push(std::move(message), &loop);
  std::vector<std::shared_ptr<Queue>> audience;
  {
    const std::scoped_lock lock{broadcasts().mutex};
    const auto [first, last] = broadcasts().members.equal_range(incoming_->membership->first);
    for (auto member = first; member != last; ++member) {
      if (member->second != incoming_) audience.push_back(member->second);
    }
  }
  bool left_thread = false;
  for (const auto& queue : audience) left_thread |= queue->push(message, &loop);
  return left_thread;
}

void ChannelEnd::listen(loop::Loop& loop, std::shared_ptr<io::Mailbox> mailbox,
                        std::weak_ptr<loop::MessageSource> source) {
  const std::scoped_lock lock{incoming_->mutex};
  incoming_->loop = &loop;
  incoming_->mailbox = std::move(mailbox);
  incoming_->source = std::move(source);
  incoming_->offers_next = true;
}

void ChannelEnd::unlisten(Messages undelivered) {
  const std::scoped_lock lock{incoming_->mutex};
  incoming_->offers_next = false;
  incoming_->loop = nullptr;
  while (!incoming_->messages.empty()) undelivered.push(incoming_->messages.take());
  for (Message& message : undelivered) message.cause = loop::kNoCause;
  incoming_->messages = std::move(undelivered);
}

void ChannelEnd::collect(Messages& messages, bool offer_next) {
  const std::scoped_lock lock{incoming_->mutex};
  if (offer_next || incoming_->messages.empty()) incoming_->offers_next = true;
  if (messages.empty()) return std::swap(messages, incoming_->messages);
  while (!incoming_->messages.empty()) messages.push(incoming_->messages.take());
}

void ChannelEnd::close() {
  const std::shared_ptr<Queue> incoming = std::move(incoming_);
  const std::shared_ptr<Queue> outgoing = std::move(outgoing_);
  if (!incoming) return;
  Messages unread;
  {
    const std::scoped_lock lock{incoming->mutex};
    incoming->closed = true;
    incoming->loop = nullptr;
    std::swap(unread, incoming->messages);
  }
  if (outgoing) {
    outgoing->push({}, Realm::current() != nullptr ? &Realm::current()->loop() : nullptr);
  } else {
    const std::scoped_lock lock{broadcasts().mutex};
    broadcasts().members.erase(incoming->membership);
  }
  discard(std::move(unread));
}

}  // namespace bucle::engine
