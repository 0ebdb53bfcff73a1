#include "protocol/openssl.h"

#include <openssl/err.h>

namespace bucle::protocol {

TlsError take_openssl_error(std::string_view fallback) {
  const unsigned long code = ERR_get_error();
  ERR_clear_error();
  if (code == 0) return {std::string{fallback}};
  char message[256];
  ERR_error_string_n(code, message, sizeof message);
  return {message, text_or_empty(ERR_lib_error_string(code)),
          text_or_empty(ERR_reason_error_string(code))};
}

}  // namespace bucle::protocol
