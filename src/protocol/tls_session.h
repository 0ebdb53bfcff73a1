#pragma once

#include <optional>
#include <vector>

#include "loop/completion.h"
#include "protocol/tls_context.h"

extern "C" void SSL_free(SSL*);

namespace bucle::protocol {

struct TlsOptions {
  bool is_server = false;
  // For a server. Whether a certificate that was sent is good is for `verify_result` to say.
  bool request_certificate = false;
  bool require_certificate = false;
  // For a server: stop at the client's hello, until `answer_hello`.
  bool pause_at_hello = false;
  bool request_ocsp = false;  // For a client.
  // Application protocols, each after its length, the preferred one first.
  std::string protocols;
  // The moment at which certificates must be valid, in seconds since 1970.
  std::int64_t now = 0;
};

struct ClientHello {
  std::string server_name;
  std::string protocols;
  std::string session_id;
  bool has_ticket = false;
  bool requests_ocsp = false;
};

struct HelloAnswer {
  std::optional<std::string> protocols;
  std::string session;  // The one that the hello's id names.
  std::string ocsp_response;
};

// Something that the program should hear of. lib/internal/tls/native.ts has the same list.
struct TlsNotice {
  enum Kind : std::int32_t { kHello, kEstablished, kFailed, kSession, kKeyLog, kOcsp, kHungUp };
  Kind kind;
  std::string data;
  std::string id;  // Of a session.
  int status = 0;  // Zero or a negative errno, for a hang-up.
};

// One end of a TLS connection, on memory alone. It never calls its user, who collects `output`
// and `notices` after each call.
class TlsSession {
 public:
  TlsSession(const TlsContext& context, TlsOptions options);
  TlsSession(const TlsSession&) = delete;
  TlsSession& operator=(const TlsSession&) = delete;

  // For a client, before its first `receive`.
  void set_server_name(const std::string& name);
  void resume(std::string_view session);

  // Takes bytes from the peer, or none, and gets as far as it can. Appends what it decrypts to
  // `clear`, but nothing before `trust_peer`.
  void receive(std::string_view bytes, std::string& clear);
  void answer_hello(HelloAnswer answer);
  // The program has seen `kEstablished` and accepts the peer, so data may flow.
  void trust_peer();
  bool awaits_trust() const { return stage_ == Stage::kAwaitingTrust; }
  bool is_open() const { return stage_ == Stage::kOpen; }
  bool is_shaking_hands() const { return stage_ == Stage::kHandshake; }
  // Whether input is waiting for the program to answer or to trust.
  bool holds_input() const { return !held_.empty(); }
  bool has_failed() const { return stage_ == Stage::kFailed; }
  bool peer_has_closed() const { return peer_has_closed_; }
  // These two need `is_open()`.
  void send(std::string_view clear);
  void send_end();
  // Serves with other credentials and trust. For a server, until it answers the hello.
  void switch_context(const TlsContext& context);
  void report_keys() { reports_keys_ = true; }

  std::string output;  // For the peer.
  loop::Fifo<TlsNotice> notices;
  const ClientHello& hello() const { return hello_; }
  const TlsError& error() const { return error_; }
  SSL* get() const { return ssl_.get(); }

  static void install_callbacks(SSL_CTX* context);

 private:
  enum class Stage : std::uint8_t { kHandshake, kAwaitingAnswer, kAwaitingTrust, kOpen, kFailed };
  struct Callbacks;

  void start_client();
  void shake_hands();
  void decrypt(std::string& clear);
  void handle_stop(int result);
  void fail();

  Owned<SSL, SSL_free> ssl_;
  TlsOptions options_;
  Stage stage_ = Stage::kHandshake;
  std::string_view input_;  // During `receive`.
  std::string held_;        // Input that came before its stage.
  ClientHello hello_;
  HelloAnswer answer_;
  TlsError error_;
  bool is_answered_ = false;
  bool peer_has_closed_ = false;
  bool reports_keys_ = false;
};

}  // namespace bucle::protocol
