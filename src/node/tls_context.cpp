// Secure contexts for lib/. A step that can fail returns OpenSSL's complaint as an object.
#include "node/tls_context.h"
#include "node/byte_strings.h"

namespace bucle::node {
namespace {

using engine::bind;
using engine::Bytes;
using engine::Realm;
using Context = TlsContextResource;

template <typename T>
Value outcome(Realm& realm, const protocol::OrTlsError<T>& result) {
  if (!result) return engine::to_js(realm, result.error());
  if constexpr (std::is_void_v<T>) {
    return v8::Undefined(realm.isolate());
  } else {
    return engine::to_js(realm, *result);
  }
}

template <auto Method>
Value use(Realm& realm, Context& context, Bytes bytes) {
  return outcome(realm, (context.*Method)(chars_of(bytes)));
}

template <auto Method>
Value use_locked(Realm& realm, Context& context, Bytes bytes, std::string passphrase) {
  return outcome(realm, (context.*Method)(chars_of(bytes), passphrase));
}

std::unique_ptr<Context> create() { return std::make_unique<Context>(); }

Value configure(Realm& realm, Context& context, std::string command, std::string value) {
  return outcome(realm, context.configure(command, value));
}

Value trust(Realm& realm, Context& context, Bytes certificates, bool advertised) {
  return outcome(realm, context.trust(chars_of(certificates), advertised));
}

void add_options(Context& context, std::uint64_t bits) { context.add_options(bits); }
void trust_directory(Context& context, std::string path) { context.trust_directory(path); }
void share_trust(Context& context, Context& source) { context.share_trust_of(source); }
void allow_partial_chains(Context& context) { context.allow_partial_chains(); }
void set_session_timeout(Context& context, int seconds) { context.set_session_timeout(seconds); }
std::vector<std::string> ciphers(Context& context) { return context.ciphers(); }

const engine::BindingModule kTlsContext{
    "tlsContext",
    {bind<create>("create"), bind<configure>("configure"), bind<add_options>("addOptions"),
     bind<use<&Context::use_chain>>("useChain"), bind<use_locked<&Context::use_key>>("useKey"),
     bind<use_locked<&Context::use_pkcs12>>("usePkcs12"),
     bind<use<&Context::use_dh_parameters>>("useDhParameters"), bind<trust>("trust"),
     bind<trust_directory>("trustDirectory"), bind<share_trust>("shareTrust"),
     bind<allow_partial_chains>("allowPartialChains"),
     bind<use<&Context::add_revocation_list>>("addRevocationList"),
     bind<use<&Context::set_session_context>>("setSessionContext"),
     bind<set_session_timeout>("setSessionTimeout"),
     bind<use<&Context::set_ticket_secret>>("setTicketSecret"), bind<ciphers>("ciphers")}};

}  // namespace
}  // namespace bucle::node
