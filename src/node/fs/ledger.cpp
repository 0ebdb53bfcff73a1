#include "node/fs/ledger.h"

#include <unistd.h>

#include "engine/binding.h"

namespace bucle::node::fs {

Ledger::~Ledger() {
  for (const int fd : open_) close(fd);
}

void Ledger::opened(int fd) {
  const std::scoped_lock lock{mutex_};
  if (!open_.insert(fd).second) warn(fd, "opened in unmanaged mode twice");
}

void Ledger::closed(int fd) {
  const std::scoped_lock lock{mutex_};
  if (open_.erase(fd) == 0) warn(fd, "closed but not opened in unmanaged mode");
}

void Ledger::warn(int fd, std::string_view problem) {
  loop::Completion emit{[&realm = realm_, text = "File descriptor " + std::to_string(fd) + " " +
                                                 std::string{problem}] {
    const v8::HandleScope scope{realm.isolate()};
    std::ignore = realm.call("internal/process/warnings", "emitWarning", {to_js(realm, text)});
  }};
  auto record = [&loop = realm_.loop(), emit = std::move(emit)]() mutable {
    loop.post(std::move(emit), loop::Delivery::kPending);
  };
  if (engine::Realm::current() == &realm_) {
    record();
  } else {
    mailbox_->send(std::move(record));
  }
}

namespace {

void track(engine::Realm& realm) {
  realm.state<Tracking>().ledger = std::make_shared<Ledger>(realm);
}

// A descriptor on its way to another thread. It is shared memory so that it can be cloned, and it
// closes the descriptor unless the receiver has taken that and left a negative number.
Local<v8::SharedArrayBuffer> ticket_for(engine::Realm& realm, std::int32_t fd,
                                        const Tracking& tracking) {
  if (tracking.ledger) tracking.ledger->closed(fd);
  const auto expire = [](void* data, std::size_t, void*) {
    const std::unique_ptr<std::int32_t> left{static_cast<std::int32_t*>(data)};
    if (*left >= 0) close(*left);
  };
  return v8::SharedArrayBuffer::New(
      realm.isolate(),
      v8::SharedArrayBuffer::NewBackingStore(new std::int32_t{fd}, sizeof fd, expire, nullptr));
}

std::int32_t redeem(Local<v8::SharedArrayBuffer> ticket, const Tracking& tracking) {
  if (ticket->ByteLength() != sizeof(std::int32_t)) return -1;
  const std::int32_t fd = std::exchange(*static_cast<std::int32_t*>(ticket->Data()), -1);
  if (tracking.ledger) tracking.ledger->opened(fd);
  return fd;
}

const engine::BindingModule kLedger{
    "fs/ledger",
    {engine::bind<track>("track"), engine::bind<ticket_for>("ticketFor"),
     engine::bind<redeem>("redeem")}};

}  // namespace
}  // namespace bucle::node::fs
