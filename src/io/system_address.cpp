#include "io/system_address.h"

#include <net/if.h>
#include <sys/un.h>
#include <uv.h>

#include <cstring>

namespace bucle::io {
namespace {

OrErrno<Address> ask(int (*name_of)(int, sockaddr*, socklen_t*), int descriptor) {
  sockaddr_storage storage{};
  socklen_t size = sizeof storage;
  auto* address = reinterpret_cast<sockaddr*>(&storage);
  if (name_of(descriptor, address, &size) != 0) return std::unexpected{-errno};
  return from_system(address, size);
}

}  // namespace

OrErrno<sockaddr_storage> to_system(const Address& address) {
  sockaddr_storage storage{};
  const char* host = address.host.c_str();
  const int status =
      address.family == Address::kIPv6
          ? uv_ip6_addr(host, address.port, reinterpret_cast<sockaddr_in6*>(&storage))
          : uv_ip4_addr(host, address.port, reinterpret_cast<sockaddr_in*>(&storage));
  if (status != 0) return std::unexpected{status};
  return storage;
}

Address from_system(const sockaddr* address, std::size_t size) {
  if (address->sa_family == AF_UNIX) {
    std::string path{reinterpret_cast<const sockaddr_un*>(address)->sun_path,
                     size - offsetof(sockaddr_un, sun_path)};
    // An abstract name begins with a zero byte, and a file's name ends with one.
    if (!path.starts_with('\0')) path.resize(std::strlen(path.c_str()));
    return {Address::kUnix, std::move(path)};
  }
  char text[INET6_ADDRSTRLEN] = "";
  uv_ip_name(address, text, sizeof text);
  if (address->sa_family != AF_INET6) {
    return {Address::kIPv4, text, ntohs(reinterpret_cast<const sockaddr_in*>(address)->sin_port)};
  }
  const auto* ip6 = reinterpret_cast<const sockaddr_in6*>(address);
  Address result{Address::kIPv6, text, ntohs(ip6->sin6_port)};
  if (IN6_IS_ADDR_LINKLOCAL(&ip6->sin6_addr) && if_indextoname(ip6->sin6_scope_id, text)) {
    result.host.append("%").append(text);
  }
  return result;
}

OrErrno<Address> local_address_of(int descriptor) { return ask(getsockname, descriptor); }
OrErrno<Address> peer_address_of(int descriptor) { return ask(getpeername, descriptor); }

}  // namespace bucle::io
