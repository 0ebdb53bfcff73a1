// Names and numeric addresses.
#include <arpa/inet.h>

#include "engine/binding.h"
#include "io/resolver.h"
#include "node/address_conversion.h"

template <>
struct bucle::engine::Convert<bucle::io::ServiceName> {
  static Value to(Realm& realm, const io::ServiceName& name) {
    return make_array(realm, name.host, name.service);
  }
};

namespace bucle::node {
namespace {

using engine::bind;
using engine::Callback;
using engine::Realm;

// Runs `ask` on the pool, and calls back with its answer or its errno.
template <typename Ask>
void submit(Realm& realm, std::string_view label, std::string_view resource_type, Ask ask,
            Callback callback) {
  auto answer = std::make_unique<decltype(ask())>();
  loop::Action work = [ask = std::move(ask), &answer = *answer] { answer = ask(); };
  loop::Action done = [answer = std::move(answer), callback = std::move(callback)] {
    *answer ? callback(**answer) : callback(answer->error());
  };
  realm.port().submit({label, std::move(work), std::move(done), resource_type});
}

void lookup(Realm& realm, const std::string& name, int family, int hints, Callback callback) {
  submit(
      realm, "dns.lookup", "GetAddrInfoReqWrap",
      [=] { return io::resolve_host(name, family, hints); }, std::move(callback));
}

void lookup_service(Realm& realm, const io::Address& address, Callback callback) {
  submit(
      realm, "dns.lookupService", "GetNameInfoReqWrap", [=] { return io::name_service(address); },
      std::move(callback));
}

// The shortest spelling of a numeric address and its bytes in hexadecimal, if it is one.
std::optional<std::vector<std::string>> parse_ip(const std::string& text, bool is_ipv6) {
  const int family = is_ipv6 ? AF_INET6 : AF_INET;
  std::uint8_t bytes[sizeof(in6_addr)];
  if (text.contains('\0') || inet_pton(family, text.c_str(), bytes) != 1) return {};
  std::string digits;
  for (const std::uint8_t byte : std::span{bytes, is_ipv6 ? sizeof(in6_addr) : sizeof(in_addr)}) {
    digits += {"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
  }
  char shortest[INET6_ADDRSTRLEN];
  return std::vector<std::string>{inet_ntop(family, bytes, shortest, sizeof shortest), digits};
}

const engine::BindingModule kDns{
    "dns",
    {bind<lookup>("lookup"), bind<lookup_service>("lookupService"), bind<parse_ip>("parseIp")}};

}  // namespace
}  // namespace bucle::node
