#include "io/listener.h"

namespace bucle::io {

Listener::Listener(loop::Loop& loop, Address::Family family)
    : loop_{loop},
      cause_{loop.announce(loop::StepKind::kIo, "net.listen")},
      keep_alive_{loop.registry(), family == Address::kUnix ? "PipeWrap" : "TCPServerWrap", cause_},
      inbox_{std::in_place, loop, cause_} {}

Listener::~Listener() { loop_.retract(cause_); }

void Listener::record_connection(OrErrno<std::unique_ptr<Stream>> connection) {
  inbox_->post([this, connection = std::move(connection)]() mutable {
    acceptor_->on_connection(std::move(connection));
  });
}

void Listener::close(loop::Action closed) {
  release();
  keep_alive_.release();
  inbox_.emplace(loop_, cause_);
  inbox_->post(std::move(closed), loop::Delivery::kClose);
}

}  // namespace bucle::io
