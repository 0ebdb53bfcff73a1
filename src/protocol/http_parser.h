#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace bucle::protocol {

// The start line and fields of a message, or its trailer fields.
struct HttpHead {
  // The target or the reason phrase, and then each field as one byte that indexes
  // `known_field_names()` (zero if the name is not there), the name, ':', the value and '\n'.
  // Being one string, it reaches JavaScript in one allocation and is taken apart only on demand.
  std::string text;
  std::uint32_t fields_start = 0;
  std::uint16_t code = 0;  // The status, or an index into `http_methods()`.
  bool is_http_1_1 = false;
  bool keep_alive = false;
  bool upgrade = false;  // It asks for another protocol, or agrees to one.
  bool has_host = false;
  bool has_expect = false;
  bool declares_body = false;  // With Content-Length or Transfer-Encoding.
  bool ends_message = false;   // No body follows, and so no `kEnd`.
};

struct HttpError {
  std::string_view code;  // As Node names it, such as "HPE_INVALID_METHOD".
  std::string_view reason;
};

// Splits one direction of an HTTP/1.x connection into messages. The events do not depend on how
// the bytes were divided, apart from the sizes of the pieces of a body.
class HttpParser {
 public:
  enum class Kind { kRequests, kResponses };
  enum class Event : std::uint8_t { kNeedMore, kHead, kBody, kEnd, kError };

  struct Options {
    Kind kind;
    // Counts the target or reason, and the names and values. Trailers have their own allowance.
    std::uint32_t max_head_size = 16 * 1024;
    // Accepts control characters in values, folded lines and bare line feeds in a head, and
    // messages after the last. A body whose length is ambiguous is refused even so.
    bool lenient = false;
    // In a head, and again in the trailers.
    std::uint32_t max_fields = UINT32_MAX;
  };

  static std::unique_ptr<HttpParser> create(Options options);
  virtual ~HttpParser() = default;

  // Removes from the front of `input` what the next event needs. Call it until `kNeedMore`, which
  // leaves `input` empty. After `kError` it always fails.
  virtual Event next(std::string_view& input) = 0;
  // The connection has ended: `kEnd` if that completes a message, `kError` if it cuts one short.
  virtual Event finish() = 0;
  // Whether responses that have not begun lack a body, as do those to HEAD and CONNECT.
  virtual void expect_no_body(bool no_body) = 0;
  virtual bool is_between_messages() const = 0;

  // Each is valid after its event. After `kEnd`, `head().text` holds the trailer fields.
  const HttpHead& head() const { return head_; }
  std::string_view body() const { return body_; }  // A part of the input.
  const HttpError& error() const { return error_; }

 protected:
  HttpHead head_;
  std::string_view body_;
  HttpError error_;
};

std::span<const std::string_view> http_methods();
std::vector<std::string_view> known_field_names();

}  // namespace bucle::protocol
