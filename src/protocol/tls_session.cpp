#include "protocol/tls_session.h"

#include <openssl/err.h>
#include <openssl/ssl.h>

namespace bucle::protocol {
namespace {

SSL_SESSION* decode_session(std::string_view der) {
  const unsigned char* cursor = bytes_in(der);
  return der.empty() ? nullptr : d2i_SSL_SESSION(nullptr, &cursor, static_cast<long>(der.size()));
}

// An extension of the hello, less its first `prefix` bytes. OpenSSL checks its form later.
std::optional<std::string> extension_of(SSL* ssl, unsigned type, std::size_t prefix = 0) {
  const unsigned char* bytes = nullptr;
  std::size_t size = 0;
  if (SSL_client_hello_get0_ext(ssl, type, &bytes, &size) != 1 || size < prefix) return {};
  return std::string{text_of(bytes, size).substr(prefix)};
}

}  // namespace

// What OpenSSL calls. None of it reaches further than the session.
struct TlsSession::Callbacks {
  static TlsSession& of(const SSL* ssl) { return *static_cast<TlsSession*>(SSL_get_app_data(ssl)); }
  static TlsSession& of(BIO* wire) { return *static_cast<TlsSession*>(BIO_get_data(wire)); }

  // Unlike a memory BIO, this reads the input where it lies and keeps no buffer of its own.
  static BIO_METHOD* make_wire_method() {
    BIO_METHOD* method = BIO_meth_new(BIO_get_new_index() | BIO_TYPE_SOURCE_SINK, "memory");
    BIO_meth_set_read_ex(method, [](BIO* wire, char* out, std::size_t size, std::size_t* read) {
      std::string_view& input = of(wire).input_;
      input.remove_prefix(*read = input.copy(out, size));
      BIO_clear_retry_flags(wire);
      if (*read == 0) BIO_set_retry_read(wire);
      return *read > 0 ? 1 : 0;
    });
    BIO_meth_set_write_ex(method,
                          [](BIO* wire, const char* bytes, std::size_t size, std::size_t* written) {
                            of(wire).output.append(bytes, *written = size);
                            return 1;
                          });
    BIO_meth_set_ctrl(method, [](BIO*, int command, long, void*) -> long {
      return command == BIO_CTRL_FLUSH ? 1 : 0;
    });
    return method;
  }

  static int on_hello(SSL* ssl, int*, void*) {
    TlsSession& session = of(ssl);
    if (!session.options_.pause_at_hello || session.is_answered_) return SSL_CLIENT_HELLO_SUCCESS;
    constexpr std::size_t kListPrefix = 2;
    constexpr std::size_t kNamePrefix = kListPrefix + 3;
    const unsigned char* id = nullptr;
    const std::size_t id_size = SSL_client_hello_get0_session_id(ssl, &id);
    session.hello_ = {
        extension_of(ssl, TLSEXT_TYPE_server_name, kNamePrefix).value_or(""),
        extension_of(ssl, TLSEXT_TYPE_application_layer_protocol_negotiation, kListPrefix)
            .value_or(""),
        std::string{text_of(id, id_size)},
        extension_of(ssl, TLSEXT_TYPE_session_ticket, 1).has_value(),
        extension_of(ssl, TLSEXT_TYPE_status_request).has_value()};
    session.stage_ = Stage::kAwaitingAnswer;
    session.notices.push({TlsNotice::kHello});
    return SSL_CLIENT_HELLO_RETRY;
  }

  static int select_protocol(SSL* ssl, const unsigned char** chosen, unsigned char* chosen_size,
                             const unsigned char* offered, unsigned offered_size, void*) {
    const TlsSession& session = of(ssl);
    const std::string& own = session.options_.protocols;
    if (own.empty() && !session.answer_.protocols) return SSL_TLSEXT_ERR_NOACK;
    const int outcome = SSL_select_next_proto(const_cast<unsigned char**>(chosen), chosen_size,
                                              bytes_in(own), own.size(), offered, offered_size);
    return outcome == OPENSSL_NPN_NEGOTIATED ? SSL_TLSEXT_ERR_OK : SSL_TLSEXT_ERR_ALERT_FATAL;
  }

  static int exchange_ocsp(SSL* ssl, void*) {
    TlsSession& session = of(ssl);
    if (!session.options_.is_server) {
      const unsigned char* response = nullptr;
      // NOLINTNEXTLINE(bugprone-multi-level-implicit-pointer-conversion): OpenSSL's macro does it.
      const long size = std::max(SSL_get_tlsext_status_ocsp_resp(ssl, &response), 0L);
      session.notices.push({TlsNotice::kOcsp, std::string{text_of(response, size)}});
      return 1;
    }
    const std::string& response = session.answer_.ocsp_response;
    if (response.empty()) return SSL_TLSEXT_ERR_NOACK;
    SSL_set_tlsext_status_ocsp_resp(ssl, OPENSSL_memdup(response.data(), response.size()),
                                    static_cast<long>(response.size()));
    return SSL_TLSEXT_ERR_OK;
  }

  static int on_new_session(SSL* ssl, SSL_SESSION* made) {
    TlsSession& session = of(ssl);
    // Only a server that looks sessions up has a use for them.
    if (session.options_.is_server && !session.options_.pause_at_hello) return 0;
    unsigned id_size = 0;
    const unsigned char* id = SSL_SESSION_get_id(made, &id_size);
    session.notices.push({TlsNotice::kSession, encode_der(i2d_SSL_SESSION, made),
                          std::string{text_of(id, id_size)}});
    return 0;
  }

  static SSL_SESSION* find_session(SSL* ssl, const unsigned char*, int, int* shared) {
    *shared = 0;
    return decode_session(of(ssl).answer_.session);
  }

  static void log_key(const SSL* ssl, const char* line) {
    TlsSession& session = of(ssl);
    if (session.reports_keys_) session.notices.push({TlsNotice::kKeyLog, std::string{line} + '\n'});
  }
};

void TlsSession::install_callbacks(SSL_CTX* context) {
  SSL_CTX_set_session_cache_mode(
      context, SSL_SESS_CACHE_BOTH | SSL_SESS_CACHE_NO_INTERNAL | SSL_SESS_CACHE_NO_AUTO_CLEAR);
  SSL_CTX_set_client_hello_cb(context, Callbacks::on_hello, nullptr);
  SSL_CTX_set_alpn_select_cb(context, Callbacks::select_protocol, nullptr);
  SSL_CTX_set_tlsext_status_cb(context, Callbacks::exchange_ocsp);
  SSL_CTX_sess_set_new_cb(context, Callbacks::on_new_session);
  SSL_CTX_sess_set_get_cb(context, Callbacks::find_session);
  SSL_CTX_set_keylog_callback(context, Callbacks::log_key);
  // Without this a server forgets the name that the client asked for.
  int (*accept_name)(SSL*, int*, void*) = [](SSL*, int*, void*) { return SSL_TLSEXT_ERR_OK; };
  SSL_CTX_set_tlsext_servername_callback(context, accept_name);
}

TlsSession::TlsSession(const TlsContext& context, TlsOptions options)
    : ssl_{SSL_new(context.get())}, options_{std::move(options)} {
  static BIO_METHOD* const kWireMethod = Callbacks::make_wire_method();
  BIO* wire = BIO_new(kWireMethod);
  BIO_set_data(wire, this);
  BIO_set_init(wire, 1);
  SSL_set_bio(get(), wire, wire);
  SSL_set_app_data(get(), this);
  X509_VERIFY_PARAM_set_time(SSL_get0_param(get()), options_.now);

  // The handshake goes on past a bad certificate, so that the program can say what was wrong.
  int mode = options_.request_certificate ? SSL_VERIFY_PEER : SSL_VERIFY_NONE;
  if (options_.require_certificate) mode |= SSL_VERIFY_FAIL_IF_NO_PEER_CERT;
  SSL_set_verify(get(), mode, [](int, X509_STORE_CTX*) { return 1; });
  if (options_.is_server) {
    SSL_set_accept_state(get());
  } else {
    start_client();
  }
}

void TlsSession::start_client() {
  ERR_clear_error();
  SSL_set_connect_state(get());
  if (options_.request_ocsp) SSL_set_tlsext_status_type(get(), TLSEXT_STATUSTYPE_ocsp);
  if (SSL_set_alpn_protos(get(), bytes_in(options_.protocols), options_.protocols.size()) != 0) {
    fail();
  }
}

void TlsSession::set_server_name(const std::string& name) {
  if (SSL_in_before(get()) == 1 && SSL_set_tlsext_host_name(get(), name.c_str()) != 1) fail();
}

void TlsSession::resume(std::string_view session) {
  const Owned<SSL_SESSION, SSL_SESSION_free> decoded{decode_session(session)};
  if (decoded && SSL_in_before(get()) == 1) SSL_set_session(get(), decoded.get());
}

void TlsSession::answer_hello(HelloAnswer answer) {
  if (stage_ != Stage::kAwaitingAnswer) return;
  stage_ = Stage::kHandshake;
  answer_ = std::move(answer);
  is_answered_ = true;
  if (answer_.protocols) options_.protocols = *answer_.protocols;
}

void TlsSession::switch_context(const TlsContext& context) {
  if (stage_ != Stage::kAwaitingAnswer) return;
  SSL_set_SSL_CTX(get(), context.get());
  // A session remembers that its client was trusted, which holds only for the name it was made for.
  unsigned char scope[SHA256_DIGEST_LENGTH];
  SHA256(bytes_in(hello_.server_name), hello_.server_name.size(), scope);
  SSL_set_session_id_context(get(), scope, sizeof scope);
}

void TlsSession::trust_peer() {
  if (stage_ == Stage::kAwaitingTrust) stage_ = Stage::kOpen;
}

void TlsSession::receive(std::string_view bytes, std::string& clear) {
  input_ = held_.empty() ? bytes : held_.append(bytes);
  ERR_clear_error();
  if (stage_ == Stage::kHandshake) shake_hands();
  if (stage_ == Stage::kOpen) decrypt(clear);
  const bool wants_more = stage_ != Stage::kFailed && !peer_has_closed_;
  std::string{wants_more ? input_ : ""}.swap(held_);
  input_ = {};
}

void TlsSession::shake_hands() {
  const int result = SSL_do_handshake(get());
  if (result != 1) return handle_stop(result);
  stage_ = Stage::kAwaitingTrust;
  notices.push({TlsNotice::kEstablished});
}

void TlsSession::decrypt(std::string& clear) {
  int result = 1;
  while (result == 1 && (!input_.empty() || SSL_has_pending(get()) == 1)) {
    const std::size_t start = clear.size();
    clear.resize_and_overwrite(start + SSL3_RT_MAX_PLAIN_LENGTH, [&](char* bytes, std::size_t) {
      std::size_t read = 0;
      result = SSL_read_ex(get(), bytes + start, SSL3_RT_MAX_PLAIN_LENGTH, &read);
      return start + (result == 1 ? read : 0);
    });
  }
  if (result != 1) handle_stop(result);
}

void TlsSession::handle_stop(int result) {
  const int cause = SSL_get_error(get(), result);
  if (cause == SSL_ERROR_WANT_READ || cause == SSL_ERROR_WANT_CLIENT_HELLO_CB) return;
  if (cause != SSL_ERROR_ZERO_RETURN) return fail();
  peer_has_closed_ = true;
}

void TlsSession::fail() {
  error_ = take_openssl_error("The TLS session failed");
  stage_ = Stage::kFailed;
  notices.push({TlsNotice::kFailed});
}

void TlsSession::send(std::string_view clear) {
  std::size_t written = 0;
  if (!clear.empty() && SSL_write_ex(get(), clear.data(), clear.size(), &written) != 1) fail();
}

void TlsSession::send_end() {
  SSL_shutdown(get());
  ERR_clear_error();
}

}  // namespace bucle::protocol
