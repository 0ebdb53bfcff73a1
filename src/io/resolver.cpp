#include "io/resolver.h"

#include <netdb.h>
#include <uv.h>

#include "io/system_address.h"

namespace bucle::io {
namespace {

std::unexpected<int> failure(int status) {
  static constexpr std::pair<int, int> kNumbers[] = {
      {EAI_ADDRFAMILY, UV_EAI_ADDRFAMILY}, {EAI_AGAIN, UV_EAI_AGAIN},
      {EAI_BADFLAGS, UV_EAI_BADFLAGS},     {EAI_FAMILY, UV_EAI_FAMILY},
      {EAI_MEMORY, UV_EAI_MEMORY},         {EAI_NODATA, UV_EAI_NODATA},
      {EAI_NONAME, UV_EAI_NONAME},         {EAI_OVERFLOW, UV_EAI_OVERFLOW},
      {EAI_SERVICE, UV_EAI_SERVICE},       {EAI_SOCKTYPE, UV_EAI_SOCKTYPE}};
  if (status == EAI_SYSTEM && errno != 0) return std::unexpected{-errno};
  for (const auto& [system, portable] : kNumbers) {
    if (system == status) return std::unexpected{portable};
  }
  return std::unexpected<int>{UV_EAI_FAIL};
}

}  // namespace

OrErrno<std::vector<Address>> resolve_host(const std::string& name, int family, int hints) {
  constexpr std::size_t kLongestName = 255;
  if (name.empty() || name.size() > kLongestName) return std::unexpected{UV_EINVAL};
  const int either = family == Address::kIPv6 ? AF_INET6 : AF_UNSPEC;
  const addrinfo wanted{.ai_flags = hints,
                        .ai_family = family == Address::kIPv4 ? AF_INET : either,
                        .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int status = getaddrinfo(name.c_str(), nullptr, &wanted, &found))
    return failure(status);
  std::vector<Address> addresses;
  for (const addrinfo* each = found; each != nullptr; each = each->ai_next) {
    addresses.push_back(from_system(each->ai_addr, each->ai_addrlen));
  }
  freeaddrinfo(found);
  return addresses;
}

OrErrno<ServiceName> name_service(const Address& address) {
  const OrErrno<sockaddr_storage> storage = to_system(address);
  if (!storage) return std::unexpected{storage.error()};
  char host[NI_MAXHOST];
  char service[NI_MAXSERV];
  const int status = getnameinfo(reinterpret_cast<const sockaddr*>(&*storage), sizeof *storage,
                                 host, sizeof host, service, sizeof service, NI_NAMEREQD);
  if (status != 0) return failure(status);
  return ServiceName{host, service};
}

}  // namespace bucle::io
