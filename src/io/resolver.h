#pragma once

#include <vector>

#include "io/stream.h"

// The system's resolver. Both calls block, so they belong in a job.
namespace bucle::io {

// `family` is 4, 6, or 0 for both. `hints` are `getaddrinfo`'s flags.
OrErrno<std::vector<Address>> resolve_host(const std::string& name, int family, int hints);

struct ServiceName {
  std::string host;
  std::string service;
};
OrErrno<ServiceName> name_service(const Address& address);

}  // namespace bucle::io
