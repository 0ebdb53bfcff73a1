// Puts TLS on a socket for lib/, and steers its handshake.
#include "node/tls_session.h"

#include "node/byte_strings.h"
#include "node/socket_resource.h"

namespace bucle::node {
namespace {

using engine::bind;
using engine::Bytes;
using engine::Realm;
using protocol::TlsNotice;
using protocol::TlsStream;
using Session = TlsSessionResource;

std::string copy_of(std::optional<Bytes> bytes) {
  return bytes ? std::string{chars_of(*bytes)} : "";
}

std::unique_ptr<Session> create(Realm& realm, TlsContextResource& context, bool is_server,
                                bool request_certificate, bool require_certificate,
                                bool pause_at_hello, bool request_ocsp,
                                std::optional<Bytes> protocols) {
  auto made = std::make_unique<Session>();
  made->session = std::make_shared<protocol::TlsSession>(
      context,
      protocol::TlsOptions{is_server, request_certificate, require_certificate, pause_at_hello,
                           request_ocsp, copy_of(protocols),
                           realm.loop().clock().read_calendar() / std::chrono::seconds{1}});
  return made;
}

// Takes the stream of `from`, and gives `to` the same with TLS on it. They may be one socket.
bool start(Realm& realm, Session& tls, SocketResource& from, SocketResource& to,
           std::optional<Bytes> already_read, engine::Callback listener) {
  std::unique_ptr<io::Stream> transport = from.take_stream();
  if (!transport) return false;
  const auto address = std::make_shared<TlsStream*>();
  auto layer = std::make_unique<TlsStream>(
      realm.loop(), std::move(transport), tls.session,
      [&realm, address, listener = std::move(listener)](const TlsNotice& notice) {
        const v8::HandleScope scope{realm.isolate()};
        const auto kind = std::to_underlying(notice.kind);
        if (notice.data.empty()) return listener(kind, notice.status);
        listener(kind, notice.status, bytes_to_js(realm, notice.data),
                 bytes_to_js(realm, notice.id));
      });
  *address = layer.get();
  tls.layer = address;
  if (already_read) layer->unshift(copy_of(already_read));
  to.set_stream(std::move(layer));
  return true;
}

engine::Record hello(Realm& realm, Session& tls) {
  const protocol::ClientHello& hello = tls.session->hello();
  return engine::Record{realm}
      .set("serverName", hello.server_name)
      .set("protocols", bytes_to_js(realm, hello.protocols))
      .set("sessionId", bytes_to_js(realm, hello.session_id))
      .set("hasTicket", hello.has_ticket)
      .set("requestsOcsp", hello.requests_ocsp);
}

void answer_hello(Session& tls, std::optional<Bytes> protocols, std::optional<Bytes> session,
                  std::optional<Bytes> ocsp_response) {
  if (const auto layer = tls.layer.lock()) {
    (*layer)->answer_hello(
        {protocols.transform(copy_of), copy_of(session), copy_of(ocsp_response)});
  }
}

void trust_peer(Session& tls) {
  if (const auto layer = tls.layer.lock()) (*layer)->trust_peer();
}

void switch_context(Session& tls, TlsContextResource& context) {
  tls.session->switch_context(context);
}

void set_server_name(Session& tls, std::string name) { tls.session->set_server_name(name); }
void resume(Session& tls, Bytes session) { tls.session->resume(copy_of(session)); }
void report_keys(Session& tls) { tls.session->report_keys(); }
Value failure(Realm& realm, Session& tls) { return engine::to_js(realm, tls.session->error()); }

const engine::BindingModule kTlsSession{
    "tlsSession",
    {bind<create>("create"), bind<start>("start"), bind<hello>("hello"),
     bind<answer_hello>("answerHello"), bind<trust_peer>("trustPeer"),
     bind<switch_context>("switchContext"), bind<set_server_name>("setServerName"),
     bind<resume>("resume"), bind<report_keys>("reportKeys"), bind<failure>("failure")}};

}  // namespace
}  // namespace bucle::node
