// A stream whose bytes are moved by JavaScript, so that a native layer can sit on any Duplex.
#include <cerrno>

#include "io/socket.h"
#include "node/byte_strings.h"
#include "node/socket_resource.h"

namespace bucle::node {
namespace {

using engine::bind;
using engine::Realm;

class ScriptStream final : public io::Socket {
 public:
  // What the stream asks of lib/. lib/internal/tls/script-stream.ts has the same list.
  enum Request : std::int32_t { kWrite, kEnd, kResume, kPause };

  ScriptStream(Realm& realm, engine::Callback listener)
      : Socket{realm.loop(), Kind::kPipe, "tls.wrap"},
        realm_{realm},
        listener_{std::move(listener)},
        requests_{std::in_place, realm.loop(), cause()} {
    // Whatever lies beneath the Duplex decides whether the program waits for it.
    set_referenced(false);
  }

  std::shared_ptr<ScriptStream*> address = std::make_shared<ScriptStream*>(this);

  void arrive(std::optional<engine::Bytes> bytes) {
    if (!bytes) {
      record_end(0);
    } else if (!bytes->empty()) {
      record_data(io::Chunk::copy_of(chars_of(*bytes)));
    }
    hold_until_delivered();
  }

  void finish(int status) {
    if (outstanding_ == 0) return;
    --outstanding_;
    finish_operation(status, loop::Delivery::kPending);
  }

  std::size_t unwritten() const override { return 0; }
  int reset_on_close() override { return -ENOTSUP; }
  io::OrErrno<io::Address> local_address() const override { return std::unexpected{-ENOTSUP}; }
  io::OrErrno<io::Address> peer_address() const override { return std::unexpected{-ENOTSUP}; }
  int set_option(Option, int) override { return 0; }

 private:
  void hold_until_delivered() {
    loop().post({[hold = loop::KeepAlive{loop().registry(), "JSStream", cause()}] {}, cause()});
  }

  void ask(Request request, std::string bytes = {}) {
    requests_->post(
        [this, request, bytes = std::move(bytes)] {
          const v8::HandleScope scope{realm_.isolate()};
          listener_(std::to_underlying(request), bytes_to_js(realm_, bytes));
        },
        loop::Delivery::kPending);
  }

  void set_receiving(bool receiving) override {
    if (!requests_) return;
    ask(receiving ? kResume : kPause);
    hold_until_delivered();
  }

  io::OrErrno<std::size_t> send_now(Pieces) override { return 0; }

  void send(Pieces pieces) override {
    std::string bytes;
    for (const std::string_view piece : pieces) bytes += piece;
    ++outstanding_;
    ask(kWrite, std::move(bytes));
  }

  void send_end() override {
    ++outstanding_;
    ask(kEnd);
  }

  void reference_changed() override {
    if (referenced()) set_referenced(false);
  }

  void release() override {
    address.reset();
    requests_.reset();
  }

  Realm& realm_;
  engine::Callback listener_;
  std::optional<loop::Inbox> requests_;
  std::size_t outstanding_ = 0;
};

// lib/'s end of the stream. It does nothing once the stream has closed.
struct Feed final : engine::Resource {
  std::weak_ptr<ScriptStream*> stream;
};

std::unique_ptr<Feed> open(Realm& realm, SocketResource& socket, engine::Callback listener) {
  auto stream = std::make_unique<ScriptStream>(realm, std::move(listener));
  auto feed = std::make_unique<Feed>();
  feed->stream = stream->address;
  socket.set_stream(std::move(stream));
  return feed;
}

void arrive(Feed& feed, std::optional<engine::Bytes> bytes) {
  if (const auto stream = feed.stream.lock()) (*stream)->arrive(bytes);
}

void finish(Feed& feed, bool failed) {
  if (const auto stream = feed.stream.lock()) (*stream)->finish(failed ? -EPIPE : 0);
}

const engine::BindingModule kScriptStream{
    "scriptStream", {bind<open>("open"), bind<arrive>("arrive"), bind<finish>("finish")}};

}  // namespace
}  // namespace bucle::node
