// HTTP for lib/: the parser, fed by JavaScript or straight from a socket, and whole messages
// written in one call.
#include <cmath>

#include "engine/binding.h"
#include "engine/shared_struct.h"
#include "node/byte_strings.h"
#include "node/socket_resource.h"
#include "protocol/http_parser.h"

namespace bucle::node {
namespace {

using engine::bind;
using engine::Bytes;
using engine::Realm;
using protocol::HttpParser;
using Event = HttpParser::Event;

// What the parser last found. lib/internal/http/native.ts has the same layout and flags.
struct Report {
  std::int32_t event;
  std::int32_t offset;  // Into the input, after what the event took.
  std::int32_t start;   // Of a piece of body in the input, or of the fields in a head's text.
  std::int32_t flags;
  std::int32_t code;
};

enum Flag : std::int32_t {
  kIsHttp11 = 1,
  kKeepAlive = 2,
  kUpgrade = 4,
  kHasHost = 8,
  kHasExpect = 16,
  kDeclaresBody = 32,
  kEndsMessage = 64,
  kBetweenMessages = 128,
};

struct Shared {
  std::shared_ptr<Report> report = std::make_shared<Report>();
  std::string outgoing;
};

void share(Realm& realm, engine::SharedStruct<Report> report) {
  realm.state<Shared>().report = std::move(report);
}

std::int32_t flags_of(const protocol::HttpHead& head) {
  return (head.is_http_1_1 ? kIsHttp11 : 0) | (head.keep_alive ? kKeepAlive : 0) |
         (head.upgrade ? kUpgrade : 0) | (head.has_host ? kHasHost : 0) |
         (head.has_expect ? kHasExpect : 0) | (head.declares_body ? kDeclaresBody : 0) |
         (head.ends_message ? kEndsMessage : 0);
}

class ParserResource final : public engine::Resource, public io::Stream::Reader {
 public:
  ParserResource(Realm& realm, HttpParser::Options options)
      : realm_{realm},
        shared_report_{realm.state<Shared>().report},
        parser_{HttpParser::create(options)} {}

  HttpParser& parser() { return *parser_; }

  // Reports the next event in `input` after `offset`, and returns its text if it has one.
  Value parse(std::string_view input, std::size_t offset) {
    std::string_view left = input.substr(std::min(offset, input.size()));
    const Event event = parser_->next(left);
    report_.offset = static_cast<std::int32_t>(input.size() - left.size());
    if (event == Event::kBody) {
      report_.start = static_cast<std::int32_t>(parser_->body().data() - input.data());
    }
    return report(event);
  }

  Value report(Event event) {
    v8::Isolate* isolate = realm_.isolate();
    const protocol::HttpHead& head = parser_->head();
    report_.event = std::to_underlying(event);
    report_.flags = parser_->is_between_messages() ? kBetweenMessages : 0;
    if (event == Event::kHead) {
      report_.start = static_cast<std::int32_t>(head.fields_start);
      report_.flags |= flags_of(head);
      report_.code = head.code;
    } else if (event != Event::kEnd) {
      return v8::Undefined(isolate);
    }
    return v8::String::NewFromOneByte(
               isolate, reinterpret_cast<const std::uint8_t*>(head.text.data()),
               v8::NewStringType::kNormal, static_cast<int>(head.text.size()))
        .ToLocalChecked();
  }

  bool take_reads(SocketResource& socket, engine::Callback listener) {
    io::Stream* stream = socket.stream();
    if (stream == nullptr || socket_ != nullptr) return false;
    socket_ = &socket;
    listener_ = std::move(listener);
    socket_reader_ = stream->reader();
    stream->set_reader(this);
    socket.pin();
    pin();
    return true;
  }

  void return_reads() {
    if (socket_ == nullptr) return;
    io::Stream* stream = socket_->stream();
    if (stream != nullptr && stream->reader() == this) stream->set_reader(socket_reader_);
    std::exchange(socket_, nullptr)->unpin();
    listener_ = {};
    unpin();
  }

 private:
  // A read that is exactly one message without a body, as most are, is never copied.
  void on_data(std::string_view bytes) override {
    const v8::HandleScope scope{realm_.isolate()};
    socket_->bytes_read += bytes.size();
    const Value text = parse(bytes, 0);
    if (report_.event == std::to_underlying(Event::kHead) &&
        (report_.flags & (kEndsMessage | kUpgrade)) == kEndsMessage &&
        std::cmp_equal(report_.offset, bytes.size())) {
      return listener_(text);
    }
    listener_(text, bytes_to_js(realm_, bytes));
  }

  void on_end(int status) override { socket_reader_->on_end(status); }

  Realm& realm_;
  std::shared_ptr<Report> shared_report_;
  Report& report_ = *shared_report_;
  std::unique_ptr<HttpParser> parser_;
  SocketResource* socket_ = nullptr;
  io::Stream::Reader* socket_reader_ = nullptr;
  engine::Callback listener_;
};

std::unique_ptr<ParserResource> create(Realm& realm, bool reads_requests, double max_head_size,
                                       bool lenient, std::uint32_t max_fields) {
  // The head becomes one string, with up to four characters for each that is counted.
  constexpr double kLargestHead = 64 * 1024 * 1024;
  return std::make_unique<ParserResource>(
      realm, HttpParser::Options{
                 reads_requests ? HttpParser::Kind::kRequests : HttpParser::Kind::kResponses,
                 static_cast<std::uint32_t>(std::fmax(1, std::fmin(max_head_size, kLargestHead))),
                 lenient, max_fields});
}

Value parse(ParserResource& parser, Bytes input, std::uint32_t offset) {
  return parser.parse(chars_of(input), offset);
}

Value finish(ParserResource& parser) { return parser.report(parser.parser().finish()); }

void expect_no_body(ParserResource& parser, bool no_body) {
  parser.parser().expect_no_body(no_body);
}

std::vector<std::string_view> failure(ParserResource& parser) {
  return {parser.parser().error().code, parser.parser().error().reason};
}

bool take_reads(ParserResource& parser, SocketResource& socket, engine::Callback listener) {
  return parser.take_reads(socket, std::move(listener));
}

void return_reads(ParserResource& parser) { parser.return_reads(); }

void append_latin1(v8::Isolate* isolate, std::string& out, Local<v8::String> text) {
  const std::size_t start = out.size();
  const auto length = static_cast<std::uint32_t>(text->Length());
  out.resize_and_overwrite(start + length, [&](char* bytes, std::size_t size) {
    text->WriteOneByteV2(isolate, 0, length, reinterpret_cast<std::uint8_t*>(bytes + start));
    return size;
  });
}

// Writes Latin-1 text, then a small body, which is bytes or UTF-8 text, then Latin-1 text.
// Returns zero, a negative errno, or the bytes that the socket had no room for.
Value send(Realm& realm, SocketResource& socket, Local<v8::String> head, Value body,
           std::optional<Local<v8::String>> tail) {
  v8::Isolate* isolate = realm.isolate();
  std::string& out = realm.state<Shared>().outgoing;
  out.clear();
  append_latin1(isolate, out, head);
  if (body->IsString()) {
    out += engine::to_utf8(isolate, body.As<v8::String>());
  } else if (!body->IsUndefined()) {
    out += chars_of(engine::bytes_of(body).value_or(Bytes{}));
  }
  if (tail) append_latin1(isolate, out, *tail);

  const std::string_view whole = out;
  io::Stream* stream = socket.stream();
  const auto written = stream != nullptr ? stream->try_write({&whole, 1}) : 0;
  if (!written) return v8::Integer::New(isolate, written.error());
  socket.bytes_written += *written;
  if (*written == whole.size()) return v8::Integer::New(isolate, 0);
  return bytes_to_js(realm, whole.substr(*written));
}

Value millisecond(Realm& realm) {
  const std::int64_t now = realm.loop().clock().millisecond();
  if (std::in_range<std::int32_t>(now))
    return v8::Integer::New(realm.isolate(), static_cast<int>(now));
  return engine::to_js(realm, now);
}

std::vector<std::string_view> methods() {
  return {protocol::http_methods().begin(), protocol::http_methods().end()};
}

const engine::BindingModule kHttp{
    "http",
    {bind<share>("share"), bind<create>("create"), bind<parse>("parse"), bind<finish>("finish"),
     bind<expect_no_body>("expectNoBody"), bind<failure>("failure"), bind<take_reads>("takeReads"),
     bind<return_reads>("returnReads"), bind<send>("send"), bind<millisecond>("millisecond"),
     bind<methods>("methods"), bind<protocol::known_field_names>("fieldNames")}};

}  // namespace
}  // namespace bucle::node
