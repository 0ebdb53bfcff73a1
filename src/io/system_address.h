#pragma once

#include <sys/socket.h>

#include "io/stream.h"

namespace bucle::io {

// For an IP address only.
OrErrno<sockaddr_storage> to_system(const Address& address);
Address from_system(const sockaddr* address, std::size_t size);

OrErrno<Address> local_address_of(int descriptor);
OrErrno<Address> peer_address_of(int descriptor);

}  // namespace bucle::io
