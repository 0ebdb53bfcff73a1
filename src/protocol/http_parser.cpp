// The only file that includes Beast, which compiles slowly. Beast reads the grammar; this adds
// the buffering of unfinished lines, the limits, and the places where Node is stricter or looser.
#include "protocol/http_parser.h"

#include <algorithm>
#include <array>
#include <boost/beast/http/basic_parser.hpp>
#include <optional>

namespace bucle::protocol {
namespace {

namespace http = boost::beast::http;
using boost::beast::error_code;
using boost::beast::iequals;
using std::string_view;
using Text = boost::beast::string_view;
using Event = HttpParser::Event;

// The common ones come first, since they are searched in order.
constexpr auto kMethods = std::to_array<string_view>(
    {"GET",     "POST",       "PUT",        "DELETE",   "HEAD",      "OPTIONS", "PATCH",
     "CONNECT", "TRACE",      "QUERY",      "ACL",      "BIND",      "COPY",    "CHECKOUT",
     "LINK",    "LOCK",       "M-SEARCH",   "MERGE",    "MKCOL",     "MOVE",    "NOTIFY",
     "PURGE",   "MKACTIVITY", "MKCALENDAR", "PROPFIND", "PROPPATCH", "REBIND",  "REPORT",
     "SEARCH",  "SOURCE",     "SUBSCRIBE",  "UNBIND",   "UNLINK",    "UNLOCK",  "UNSUBSCRIBE"});

constexpr std::size_t kFieldPunctuation = string_view{": \r\n"}.size();
constexpr std::size_t kStartLinePunctuation = string_view{"UNSUBSCRIBE  HTTP/1.1\r\n"}.size();
constexpr std::size_t kMaxChunkExtensions = 16 * 1024;
constexpr std::size_t kChunkLinePunctuation = string_view{"\r\nffffffffffffffff;\r\n"}.size();
// A longer unfinished line is not read again until it ends, which keeps a trickle linear.
constexpr std::size_t kShortLine = 64;

constexpr HttpError kOverflow{"HPE_HEADER_OVERFLOW", "Header overflow"};
constexpr HttpError kBadMethod{"HPE_INVALID_METHOD", "Invalid method encountered"};
constexpr HttpError kBadLength{"HPE_INVALID_CONTENT_LENGTH", "Invalid character in Content-Length"};
constexpr HttpError kTwoLengths{"HPE_UNEXPECTED_CONTENT_LENGTH", "Duplicate Content-Length"};
constexpr HttpError kLengthAfterEncoding{"HPE_INVALID_CONTENT_LENGTH",
                                         "Content-Length can't be present with Transfer-Encoding"};
constexpr HttpError kEncodingAfterLength{"HPE_INVALID_TRANSFER_ENCODING",
                                         "Transfer-Encoding can't be present with Content-Length"};
constexpr HttpError kBadEncoding{"HPE_INVALID_TRANSFER_ENCODING",
                                 "Invalid `Transfer-Encoding` header value"};
constexpr HttpError kBadChunkSize{"HPE_INVALID_CHUNK_SIZE", "Invalid character in chunk size"};
constexpr HttpError kLongExtensions{"HPE_CHUNK_EXTENSIONS_OVERFLOW", "Chunk extensions overflow"};
constexpr HttpError kMissingCr{"HPE_CR_EXPECTED", "Missing expected CR after header value"};

string_view trim(string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

// Up to and including the first line feed at or after `from`, or all of `text`.
string_view line_of(string_view text, std::size_t from = 0) {
  const std::size_t feed = text.find('\n', from);
  return feed == string_view::npos ? text : text.substr(0, feed + 1);
}

// How much of `text` could be the beginning of a method.
std::size_t method_prefix(string_view text) {
  std::size_t longest = 0;
  for (const string_view method : kMethods) {
    longest =
        std::max<std::size_t>(longest, std::ranges::mismatch(method, text).in1 - method.begin());
  }
  return longest;
}

template <bool kIsRequest>
class Parser final : public HttpParser {
 public:
  explicit Parser(Options options) : options_{options} {}

  Event next(string_view& input) override {
    for (;;) {
      if (stage_ == Stage::kFailed) return Event::kError;
      if (stage_ == Stage::kIdle && !begin_message(input)) {
        return stage_ == Stage::kFailed ? Event::kError : Event::kNeedMore;
      }
      if (stage_ == Stage::kUnframed) {
        return fail({kBadEncoding.code, "Request has invalid `Transfer-Encoding`"});
      }
      if (message_->is_done()) return end_message();
      if (input.empty()) return Event::kNeedMore;
      const Event event = pending_.empty() ? read_in_place(input) : read_pending(input);
      if (event == Event::kError && error_.code == kOverflow.code) input = {};
      if (event != Event::kNeedMore) return event;
    }
  }

  Event finish() override {
    if (stage_ == Stage::kIdle || stage_ == Stage::kFailed) return Event::kNeedMore;
    const bool is_whole = stage_ == Stage::kBody && (message_->need_eof() || message_->is_done());
    return is_whole ? end_message() : fail({"HPE_INVALID_EOF_STATE", "Invalid EOF state"});
  }

  void expect_no_body(bool no_body) override { no_body_ = no_body; }
  bool is_between_messages() const override { return stage_ == Stage::kIdle; }

 private:
  enum class Stage { kIdle, kStartLine, kFields, kBody, kChunkLine, kTrailers, kUnframed, kFailed };

  // Beast's parser serves for one message.
  struct Message final : http::basic_parser<kIsRequest> {
    explicit Message(Parser& owner) : owner{owner} {
      this->header_limit(UINT32_MAX / 2);
      this->body_limit(boost::none);
    }
    void stop_if_failed(error_code& error) const {
      if (owner.stage_ == Stage::kFailed) error = http::error::stale_parser;
    }
    void on_request_impl(http::verb, Text method, Text target, int version,
                         error_code& error) override {
      const auto* known = std::ranges::find(kMethods, string_view{method});
      owner.take_start_line(known - kMethods.begin(), target, version);
      if (known == kMethods.end()) owner.fail(kBadMethod);
      stop_if_failed(error);
    }
    void on_response_impl(int status, Text reason, int version, error_code& error) override {
      owner.take_start_line(status, reason, version);
      stop_if_failed(error);
    }
    void on_field_impl(http::field id, Text name, Text value, error_code& error) override {
      owner.take_parsed_field(id, name, value);
      stop_if_failed(error);
    }
    void on_trailer_field_impl(http::field id, Text name, Text value, error_code& error) override {
      on_field_impl(id, name, value, error);
    }
    std::size_t on_body_impl(Text body, error_code&) override {
      owner.body_ = body;
      return body.size();
    }
    std::size_t on_chunk_body_impl(std::uint64_t left, Text body, error_code& error) override {
      if (left == body.size()) owner.stage_ = Stage::kChunkLine;
      return on_body_impl(body, error);
    }
    void on_chunk_header_impl(std::uint64_t size, Text extensions, error_code& error) override {
      owner.stage_ = size == 0 ? Stage::kTrailers : Stage::kBody;
      follows_chunk = true;
      if (size == 0) owner.head_.text.clear();
      if (extensions.size() > kMaxChunkExtensions + 1) owner.fail(kLongExtensions);
      stop_if_failed(error);
    }
    void on_header_impl(error_code&) override {}
    void on_body_init_impl(const boost::optional<std::uint64_t>&, error_code&) override {}
    void on_finish_impl(error_code&) override {}

    Parser& owner;
    std::size_t counted = 0;
    std::uint32_t fields = 0;
    bool has_length = false;
    bool has_encoding = false;
    bool has_upgrade = false;
    bool follows_chunk = false;
  };

  Event fail(HttpError error) {
    if (stage_ != Stage::kFailed) error_ = error;
    stage_ = Stage::kFailed;
    return Event::kError;
  }

  bool begin_message(string_view& input) {
    while (input.starts_with('\r') || input.starts_with('\n')) input.remove_prefix(1);
    if (input.empty()) return false;
    if (closed_) {
      fail({"HPE_CLOSED_CONNECTION", "Data after `Connection: close`"});
      return false;
    }
    message_.emplace(*this);
    if (no_body_) message_->skip(true);
    head_.has_host = head_.has_expect = false;
    stage_ = Stage::kStartLine;
    return true;
  }

  Event end_message() {
    if (stage_ != Stage::kTrailers) head_.text.clear();
    become_idle();
    return Event::kEnd;
  }

  void become_idle() {
    const bool is_interim = !kIsRequest && head_.code / 100 == 1;
    closed_ = !head_.keep_alive && !is_interim && !options_.lenient;
    stage_ = Stage::kIdle;
  }

  Event read_in_place(string_view& input) {
    const Event event = read(input);
    if (event != Event::kNeedMore || !starved_) return event;
    // Beast looks one character past a field, so what is left may include the end of a line.
    pending_ = line_of(input);
    input.remove_prefix(pending_.size());
    return read_held_lines();
  }

  // Takes one line at a time, so that no byte of a body is ever copied here.
  Event read_pending(string_view& input) {
    const string_view line = line_of(input);
    const bool follows_line = pending_.ends_with('\n');
    pending_ += line;
    input.remove_prefix(line.size());
    const bool is_worth_reading = follows_line || line.ends_with('\n') ||
                                  pending_.size() - line.size() < kShortLine ||
                                  pending_.size() >= window();
    return is_worth_reading ? read_held_lines() : Event::kNeedMore;
  }

  Event read_held_lines() {
    for (;;) {
      repair_pending();
      string_view held = pending_;
      const Event event = read(held, true);
      pending_.erase(0, pending_.size() - held.size());
      if (event != Event::kNeedMore || pending_.empty() || starved_ || message_->is_done()) {
        return event;
      }
    }
  }

  // Rewrites into the form that Beast knows what Node accepts besides.
  void repair_pending() {
    if (options_.lenient && pending_.ends_with('\n') && !pending_.ends_with("\r\n")) {
      pending_.insert(pending_.size() - 1, 1, '\r');
    }
    constexpr std::size_t kStatusEnd = string_view{"HTTP/1.1 200"}.size();
    if (!kIsRequest && stage_ == Stage::kStartLine && pending_.size() > kStatusEnd &&
        (pending_[kStatusEnd] == '\r' || pending_[kStatusEnd] == '\n')) {
      pending_.insert(kStatusEnd, 1, ' ');
    }
  }

  // The most that the next line can take without passing its limit.
  std::size_t window() const {
    if (stage_ == Stage::kChunkLine) return kMaxChunkExtensions + kChunkLinePunctuation;
    return options_.max_head_size - message_->counted +
           (stage_ == Stage::kStartLine ? kStartLinePunctuation : kFieldPunctuation);
  }

  // One call of Beast's parser. Sets `starved_` if it can go no further with `input` as it is.
  Event read(string_view& input, bool is_repaired = false) {
    const Stage stage = stage_;
    const std::size_t limit = stage == Stage::kBody ? input.size() : window();
    offered_ = input.substr(0, limit);
    if (stage == Stage::kStartLine) offered_ = line_of(offered_);
    if (stage == Stage::kChunkLine && !offer_chunk_line()) {
      starved_ = true;
      if (offered_.size() == limit) fail(kLongExtensions);
      return stage_ == Stage::kFailed ? Event::kError : Event::kNeedMore;
    }

    error_code error;
    const std::size_t used = message_->put(boost::asio::buffer(offered_), error);
    input.remove_prefix(used);
    starved_ = false;
    if (stage == Stage::kStartLine && used == 0 && refuses_beginning(input)) return Event::kError;
    if (stage_ == Stage::kFailed) return Event::kError;
    if (!error) {
      if (stage == Stage::kFields) return complete_head();
      return stage == Stage::kBody ? Event::kBody : Event::kNeedMore;
    }
    if (error == http::error::need_more && (stage != Stage::kChunkLine || used > 0)) {
      if (used == 0 && offered_.size() == limit) return fail(kOverflow);
      starved_ = used == 0;
      return Event::kNeedMore;
    }
    // Beast steps over a lone carriage return as it refuses it, so there can be no going on.
    if (error == http::error::bad_line_ending && stage != Stage::kChunkLine) {
      return fail({"HPE_LF_EXPECTED", "Missing expected LF after header value"});
    }
    // The line gets a second chance from `pending_`, where it can be repaired.
    if (!is_repaired) {
      starved_ = true;
      return Event::kNeedMore;
    }
    if (used > 0) return Event::kNeedMore;
    return recover(error, input);
  }

  // Beast is given only whole chunk lines, since its own limit on them depends on the division.
  bool offer_chunk_line() {
    const string_view separator = message_->follows_chunk ? "\r\n" : "";
    if (!separator.starts_with(offered_.substr(0, separator.size()))) {
      fail({"HPE_STRICT", "Expected LF after chunk data"});
    } else if (offered_.size() > separator.size() &&
               std::isxdigit(static_cast<unsigned char>(offered_[separator.size()])) == 0) {
      fail(kBadChunkSize);
    }
    offered_ = line_of(offered_, separator.size());
    return stage_ != Stage::kFailed && offered_.size() > separator.size() &&
           offered_.ends_with('\n');
  }

  // Another protocol is refused at once, since it may never send the line feed that Beast awaits.
  bool refuses_beginning(string_view& input) {
    if constexpr (kIsRequest) {
      const std::size_t matched = method_prefix(input);
      const bool is_method = std::ranges::contains(kMethods, input.substr(0, matched));
      if (matched == input.size() || (is_method && input[matched] == ' ')) return false;
      input.remove_prefix(matched);
      fail(kBadMethod);
    } else {
      if (string_view{"HTTP/"}.starts_with(input.substr(0, 5))) return false;
      fail({"HPE_INVALID_CONSTANT", "Expected HTTP/, RTSP/ or ICE/"});
    }
    return true;
  }

  // Beast has refused the line at the front of `input`.
  Event recover(error_code error, string_view& input) {
    if (stage_ == Stage::kChunkLine) return fail(kBadChunkSize);
    const string_view line = line_of(input.substr(0, window()));
    if (error == http::error::bad_value) {
      if (!line.ends_with('\n')) {
        starved_ = true;
        return line.size() == window() ? fail(kOverflow) : Event::kNeedMore;
      }
      if (!line.ends_with("\r\n")) return fail(kMissingCr);
      if (take_unusual_field(line)) {
        input.remove_prefix(line.size());
        return Event::kNeedMore;
      }
    }
    return fail(describe(static_cast<http::error>(error.value())));
  }

  // Beast wants Connection to be a list of tokens, and no value to hold a control character.
  bool take_unusual_field(string_view line) {
    const string_view name = line.substr(0, line.find(':'));
    const string_view value = trim(line.substr(name.size() + 1));
    const http::field id = http::string_to_field(name);
    if (id == http::field::content_length || id == http::field::transfer_encoding) return false;
    const auto is_control = [](unsigned char c) { return (c < ' ' && c != '\t') || c == 0x7f; };
    const bool is_connection = id == http::field::connection || id == http::field::proxy_connection;
    if (std::ranges::any_of(line.substr(0, line.size() - 2), is_control) ? !options_.lenient
                                                                         : !is_connection) {
      return false;
    }
    take_field(id, name, value, line.size());
    return stage_ != Stage::kFailed;
  }

  HttpError describe(http::error error) const {
    switch (error) {
      case http::error::bad_target:
        return {"HPE_INVALID_URL", "Invalid characters in url"};
      case http::error::bad_version:
        return {"HPE_INVALID_VERSION", "Invalid HTTP version"};
      case http::error::bad_status:
      case http::error::bad_reason:
        return {"HPE_INVALID_STATUS", "Invalid status code"};
      case http::error::bad_value:
        return {"HPE_INVALID_HEADER_TOKEN", "Invalid header value char"};
      case http::error::bad_content_length:
        return message_->has_encoding ? kLengthAfterEncoding : kBadLength;
      case http::error::multiple_content_length:
        return kTwoLengths;
      case http::error::bad_transfer_encoding:
        return message_->has_length ? kEncodingAfterLength : kBadEncoding;
      case http::error::header_limit:
        return kOverflow;
      default:
        return {"HPE_INVALID_HEADER_TOKEN", "Invalid header token"};
    }
  }

  void count(std::size_t size) {
    message_->counted += size;
    if (message_->counted >= options_.max_head_size) fail(kOverflow);
  }

  void take_start_line(std::ptrdiff_t code, string_view text, int version) {
    head_.code = static_cast<std::uint16_t>(code);
    head_.is_http_1_1 = version == 11;
    head_.text = text;
    head_.fields_start = static_cast<std::uint32_t>(text.size());
    stage_ = Stage::kFields;
    count(text.size());
  }

  void take_parsed_field(http::field id, string_view name, string_view value) {
    const string_view rest{name.data(), offered_.data() + offered_.size()};
    const string_view line = line_of(rest);
    const bool is_folded = rest[line.size()] == ' ' || rest[line.size()] == '\t';
    if (is_folded && !options_.lenient) {
      fail({"HPE_INVALID_HEADER_TOKEN", "Unexpected whitespace after header value"});
    }
    take_field(id, name, value, line.size());
  }

  void take_field(http::field id, string_view name, string_view value, std::size_t line_size) {
    count(std::max(name.size() + value.size() + kFieldPunctuation, line_size) - kFieldPunctuation);
    if (++message_->fields > options_.max_fields) fail(kOverflow);
    if (id == http::field::content_length) take_length(value);
    if (id == http::field::transfer_encoding) take_encoding(value);
    message_->has_upgrade |= id == http::field::upgrade;
    head_.has_host |= id == http::field::host;
    head_.has_expect |= id == http::field::expect;
    const auto index = std::to_underlying(id);
    const std::size_t start = head_.text.size();
    head_.text.resize_and_overwrite(start + name.size() + value.size() + 3,
                                    [&](char* text, std::size_t size) {
                                      char* out = text + start;
                                      *out++ = static_cast<char>(index <= UINT8_MAX ? index : 0);
                                      out = std::ranges::copy(name, out).out;
                                      *out++ = ':';
                                      *std::ranges::copy(value, out).out = '\n';
                                      return size;
                                    });
  }

  // Beast accepts a length that is repeated, and one beside an encoding other than chunked.
  void take_length(string_view value) {
    if (message_->has_encoding) fail(kLengthAfterEncoding);
    if (message_->has_length) fail(kTwoLengths);
    if (value.contains(',')) fail(kBadLength);
    message_->has_length = true;
  }

  // Beast stops reading the list at the first stray character, where a proxy might read on.
  void take_encoding(string_view value) {
    const std::size_t last = value.rfind(',') + 1;
    if (iequals(trim(value.substr(last)), "chunked") != message_->chunked()) fail(kBadEncoding);
    message_->has_encoding = true;
  }

  Event complete_head() {
    const bool is_connect = kIsRequest && kMethods[head_.code] == "CONNECT";
    const bool is_unframed = kIsRequest && message_->has_encoding && !message_->chunked();
    head_.keep_alive = message_->keep_alive();
    const bool names_protocol = message_->upgrade() && message_->has_upgrade;
    head_.upgrade = is_connect || (names_protocol && (kIsRequest || head_.code == 101));
    head_.declares_body = message_->has_length || message_->has_encoding;
    head_.ends_message = message_->is_done() && !is_unframed;
    message_->counted = 0;
    message_->fields = 0;
    if (is_unframed) {
      stage_ = Stage::kUnframed;
    } else if (head_.ends_message) {
      become_idle();
    } else {
      stage_ = message_->chunked() ? Stage::kChunkLine : Stage::kBody;
    }
    return Event::kHead;
  }

  Options options_;
  Stage stage_ = Stage::kIdle;
  std::optional<Message> message_;
  std::string pending_;  // An unfinished line, and perhaps the field before it.
  string_view offered_;
  bool starved_ = false;
  bool no_body_ = false;
  bool closed_ = false;
};

}  // namespace

std::unique_ptr<HttpParser> HttpParser::create(Options options) {
  if (options.kind == Kind::kRequests) return std::make_unique<Parser<true>>(options);
  return std::make_unique<Parser<false>>(options);
}

std::span<const std::string_view> http_methods() { return kMethods; }

std::vector<std::string_view> known_field_names() {
  const auto& table = http::detail::get_field_table();
  return {table.begin(), table.begin() + std::min<std::size_t>(table.size(), UINT8_MAX + 1)};
}

}  // namespace bucle::protocol
