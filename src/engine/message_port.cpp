// Message ports for any host, and the desk on which messages pass between them and lib/.
#include "engine/message_port.h"

#include <cstring>

#include "engine/binding.h"
#include "engine/clone.h"
#include "engine/tap.h"

namespace bucle::engine {
namespace {

// A message is named to lib/ by its length if it is brief, and by one of these otherwise.
// lib/internal/threads/endpoint.ts has the same list.
enum Form : std::int32_t { kParcel = 0, kNone = -1 };

// Holds the one message that is on its way in or out, so that only a number crosses the boundary.
struct Desk {
  std::shared_ptr<v8::BackingStore> sheet_store;
  std::span<char> sheet;
  std::shared_ptr<Parcel> parcel;

  std::int32_t lay(Message message) {
    parcel = std::move(message.parcel);
    message.brief.copy(sheet.data(), sheet.size());
    return static_cast<std::int32_t>(message.brief.size());
  }

  Message pick_up(std::size_t form) {
    if (form == kParcel) return {.parcel = std::move(parcel)};
    return {.brief{sheet.data(), std::min(form, sheet.size())}};
  }
};

}  // namespace

class PortHandle::Receiver final : public loop::MessageSource,
                                   public std::enable_shared_from_this<Receiver> {
 public:
  Receiver(Realm& realm, PortHandle& handle, ChannelEnd end)
      : realm_{realm}, handle_{&handle}, end_{std::move(end)} {}

  void open(Callback listener) {
    if (!end_ || listener_) return;
    listener_ = std::move(listener);
    cause_ = loop_.announce(loop::StepKind::kMessage, "MessagePort");
    keep_alive_ = {loop_.registry(), "MessagePort", cause_};
    keep_alive_.set_referenced(false);
    handle_->pin();
    end_.listen(loop_, realm_.port().mailbox(), weak_from_this());
    offer_if_due();
  }

  void send(std::size_t form) {
    Message message = desk_.pick_up(form);
    if (!end_ || closing_ || message.is_farewell()) return;
    if (end_.send(std::move(message), loop_)) realm_.port().yield();
  }

  void set_started(bool started) {
    started_ = started;
    offer_if_due();
  }

  std::int32_t take(bool as_step) {
    if (end_ && messages_.empty()) end_.collect(messages_, true);
    if (messages_.empty() || messages_.front().is_farewell()) return kNone;
    if (!as_step) loop_.retract(messages_.front().cause);
    if (as_step && Tap::current != nullptr) Tap::current->received(messages_.front().tapped);
    const std::int32_t form = desk_.lay(messages_.take());
    if (!messages_.empty() && messages_.front().is_farewell()) offer_if_due();
    return form;
  }

  // As in Node, the other end hears of it only in the close phase.
  void close() {
    if (std::exchange(closing_, true) || !listener_) return;
    loop_.post(
        {[self = shared_from_this()] { self->finish_closing(); }, cause_, loop::StepKind::kMessage},
        loop::Delivery::kClose);
  }

  ChannelEnd release() {
    for (const Message& message : messages_) loop_.retract(message.cause);
    if (end_) end_.unlisten(std::exchange(messages_, {}));
    close();
    return std::move(end_);
  }

  void forget_handle() {
    handle_ = nullptr;
    listener_ = {};
    keep_alive_.release();
    release();
  }

  const ChannelEnd& end() const { return end_; }
  loop::KeepAlive& keep_alive() { return keep_alive_; }

 private:
  std::size_t waiting(bool midway) override {
    if (!end_ || (closing_ && !midway)) return 0;
    if (!midway || messages_.empty()) end_.collect(messages_, !midway);
    if (messages_.empty()) return 0;
    if (!messages_.front().is_farewell()) return started_ ? messages_.size() : 0;
    close();
    return 0;
  }

  loop::Cause cause(std::size_t index) override {
    const loop::Cause sent = messages_.begin()[static_cast<std::ptrdiff_t>(index)].cause;
    return sent != loop::kNoCause ? sent : cause_;
  }

  // The listener takes the message itself, since an async hook may use the desk before it runs.
  void deliver() override { listener_(); }

  void offer_if_due() {
    if (!listener_ || !end_) return;
    // This also makes sure of an offer for the next arrival.
    end_.collect(messages_, true);
    if (messages_.empty()) return;
    if (started_ || messages_.front().is_farewell()) loop_.offer(shared_from_this());
  }

  void finish_closing() {
    if (handle_ == nullptr) return;
    release();
    keep_alive_.release();
    loop_.retract(cause_);
    handle_->unpin();
    realm_.port().yield();
    std::exchange(listener_, {})(true);
  }

  Realm& realm_;
  loop::Loop& loop_ = realm_.loop();
  Desk& desk_ = realm_.state<Desk>();
  PortHandle* handle_;
  ChannelEnd end_;
  Messages messages_;
  Callback listener_;
  loop::Cause cause_ = loop::kNoCause;
  loop::KeepAlive keep_alive_;
  bool started_ = false;
  bool closing_ = false;
};

PortHandle::PortHandle(Realm& realm, ChannelEnd end)
    : receiver_{std::make_shared<Receiver>(realm, *this, std::move(end))} {}

PortHandle::~PortHandle() { receiver_->forget_handle(); }

ChannelEnd PortHandle::release() { return receiver_->release(); }

namespace {

Local<v8::Array> make_pair(Realm& realm) {
  auto [first, second] = ChannelEnd::make_pair();
  return make_array(realm, std::make_unique<PortHandle>(realm, std::move(first)),
                    std::make_unique<PortHandle>(realm, std::move(second)));
}

std::unique_ptr<PortHandle> join(Realm& realm, const std::string& name) {
  return std::make_unique<PortHandle>(realm, ChannelEnd::join(name));
}

// `listener()` is a step in which to take one message, and `listener(true)` says that it closed.
void open(Realm& realm, PortHandle& port, Local<v8::ArrayBuffer> sheet, Callback listener) {
  if (Desk& desk = realm.state<Desk>();
      !desk.sheet_store && !sheet->IsResizableByUserJavaScript()) {
    desk.sheet_store = sheet->GetBackingStore();
    desk.sheet = {static_cast<char*>(sheet->Data()), sheet->ByteLength()};
  }
  port.receiver().open(std::move(listener));
}

void send(PortHandle& port, std::uint32_t form) { port.receiver().send(form); }
std::int32_t take(PortHandle& port, bool as_step) { return port.receiver().take(as_step); }
void set_started(PortHandle& port, bool started) { port.receiver().set_started(started); }
void close(PortHandle& port) { port.receiver().close(); }
bool has_ref(PortHandle& port) { return port.receiver().keep_alive().referenced(); }

void set_referenced(PortHandle& port, bool referenced) {
  port.receiver().keep_alive().set_referenced(referenced);
}

bool sends_to(PortHandle& port, PortHandle& other) {
  return port.receiver().end().sends_to(other.receiver().end());
}

void pack_onto_desk(Realm& realm, Value value, const Transfer& transfer, Local<v8::Object> hooks) {
  std::shared_ptr<Parcel> parcel = pack(realm, value, transfer, hooks);
  realm.state<Desk>().parcel = std::move(parcel);
}

MaybeValue unpack_from_desk(Realm& realm, Local<v8::Object> hooks, Local<v8::Object> home) {
  const std::shared_ptr<Parcel> parcel = std::move(realm.state<Desk>().parcel);
  return parcel ? unpack(realm, *parcel, hooks, home) : MaybeValue{};
}

const BindingModule kMessages{
    "messages",
    {bind<make_pair>("pair"), bind<join>("join"), bind<open>("open"), bind<send>("send"),
     bind<take>("take"), bind<set_started>("setStarted"), bind<close>("close"),
     bind<has_ref>("hasRef"), bind<set_referenced>("setReferenced"), bind<sends_to>("sendsTo"),
     bind<pack_onto_desk>("pack"), bind<unpack_from_desk>("unpack")}};

}  // namespace
}  // namespace bucle::engine
