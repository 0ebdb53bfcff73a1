#include "io/socket.h"

#include <array>
#include <cerrno>

namespace bucle::io {
namespace {

constexpr std::uint32_t kReadAhead = 256 * 1024;
constexpr std::size_t kSmallChunk = 32UZ * 1024;

constinit thread_local std::array<std::size_t, 4> resting_by_kind{};

std::string_view resource_type(Socket::Kind kind) {
  if (kind == Socket::Kind::kTcp) return "TCPSocketWrap";
  return kind == Socket::Kind::kTerminal ? "TTYWrap" : "PipeWrap";
}

}  // namespace

Socket::Socket(loop::Loop& loop, Kind kind, std::string_view label)
    : loop_{loop},
      cause_{loop.announce(loop::StepKind::kIo, label)},
      keep_alive_{loop.registry(), resource_type(kind), cause_},
      arrivals_{std::in_place, loop, cause_},
      kind_{kind} {
  keep_alive_.set_referenced(false);
  set_resting(true);
}

Socket::~Socket() {
  for (const Operation& operation : operations_) loop_.retract(operation.cause);
  loop_.retract(cause_);
  set_resting(false);
}

std::vector<std::string_view> Socket::resting() {
  std::vector<std::string_view> types;
  for (const Kind kind : {Kind::kTcp, Kind::kPipe, Kind::kChannel, Kind::kTerminal}) {
    types.insert(types.end(), resting_by_kind[std::to_underlying(kind)], resource_type(kind));
  }
  return types;
}

void Socket::set_resting(bool resting) {
  if (resting == std::exchange(resting_, resting)) return;
  std::size_t& count = resting_by_kind[std::to_underlying(kind_)];
  resting ? ++count : --count;
}

void Socket::update() {
  keep_alive_.set_referenced(referenced_ && reading_ && !end_delivered_);
  set_resting(referenced_ && !keep_alive_.referenced());
  const bool receiving =
      reading_ && !connecting_ && !end_recorded_ && undelivered_bytes_ < kReadAhead;
  if (receiving != std::exchange(receiving_, receiving)) set_receiving(receiving);
}

void Socket::start_reading() {
  if (std::exchange(reading_, true)) return;
  arrivals_->resume();
  update();
}

void Socket::stop_reading() {
  if (!std::exchange(reading_, false)) return;
  arrivals_->pause();
  // A few bytes held for long would otherwise keep a whole slab from being used again.
  for (Chunk& chunk : chunks_) {
    if (chunk.bytes.size() < kSmallChunk) chunk = Chunk::copy_of(chunk.bytes);
  }
  update();
}

void Socket::set_referenced(bool referenced) {
  referenced_ = referenced;
  update();
  reference_changed();
}

void Socket::record_data(Chunk chunk) {
  undelivered_bytes_ += static_cast<std::uint32_t>(chunk.bytes.size());
  chunks_.push(std::move(chunk));
  arrivals_->post([this] { deliver_chunk(); });
  if (undelivered_bytes_ >= kReadAhead) update();
}

void Socket::deliver_chunk() {
  const Chunk chunk = chunks_.take();
  undelivered_bytes_ -= static_cast<std::uint32_t>(chunk.bytes.size());
  if (!receiving_) update();
  reader()->on_data(chunk.bytes);
}

void Socket::record_end(int status) {
  end_recorded_ = true;
  update();
  arrivals_->post([this, status] {
    end_delivered_ = true;
    update();
    reader()->on_end(status);
  });
}

void Socket::begin_operation(std::string_view label, std::string_view resource_type, Done done) {
  const loop::Cause cause = loop_.announce(loop::StepKind::kIo, label);
  operations_.push({std::move(done), cause, {loop_.registry(), resource_type, cause}, -ECANCELED});
  ++unfinished_;
}

void Socket::begin_connect(Done connected) {
  connecting_ = true;
  begin_operation("net.connect", "ConnectWrap", std::move(connected));
}

OrErrno<std::size_t> Socket::try_write(Pieces pieces) {
  if (unfinished_ > 0) return 0;
  return send_now(pieces);
}

void Socket::write(Pieces pieces, Done done) {
  begin_operation("net.write", "WriteWrap", std::move(done));
  send(pieces);
}

void Socket::shutdown(Done done) {
  end_waits_for_writes_ = unfinished_ > 0;
  begin_operation("net.shutdown", "ShutdownWrap", std::move(done));
  if (!end_waits_for_writes_) send_end();
}

void Socket::finish_operation(int status, loop::Delivery delivery) {
  Operation& operation = *(operations_.end() - unfinished_--);
  operation.status = status;
  if (!outcomes_) outcomes_.emplace(loop_, cause_);
  outcomes_->post([this] { deliver_outcome(); }, delivery, operation.cause);
  if (connecting_ && status == 0) {
    connecting_ = false;
    update();
  }
  if (unfinished_ == 1 && std::exchange(end_waits_for_writes_, false)) send_end();
}

void Socket::deliver_outcome() {
  Operation operation = operations_.take();
  operation.keep_alive.release();
  operation.done(operation.status);
}

void Socket::close(loop::Action closed) {
  release();
  keep_alive_.release();
  set_resting(referenced_);
  arrivals_.reset();
  chunks_ = {};
  // Outcomes that were due in another phase move to the close phase, ahead of `closed`.
  outcomes_.emplace(loop_, cause_);
  for (std::size_t left = operations_.size(); left > 0; --left) {
    outcomes_->post([this] { deliver_outcome(); }, loop::Delivery::kClose);
  }
  outcomes_->post(std::move(closed), loop::Delivery::kClose);
}

}  // namespace bucle::io
