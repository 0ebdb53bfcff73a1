#include "protocol/http_parser.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <format>
#include <random>

namespace bucle::protocol {
namespace {

using Event = HttpParser::Event;
using Options = HttpParser::Options;
constexpr Options kRequests{HttpParser::Kind::kRequests};
constexpr Options kResponses{HttpParser::Kind::kResponses};
constexpr Options kLenient{.kind = HttpParser::Kind::kRequests, .lenient = true};

std::string describe_fields(std::string_view text) {
  std::string fields;
  while (!text.empty()) {
    const std::size_t end = text.find('\n', 1);
    fields += " " + std::string{text.substr(1, end - 1)};
    text.remove_prefix(end + 1);
  }
  return fields;
}

// Every event as text. The input arrives in pieces of the given sizes, and then the rest at once.
std::string transcript(Options options, std::string_view input,
                       const std::vector<std::size_t>& sizes = {}) {
  const auto parser = HttpParser::create(options);
  std::string seen;
  const auto note = [&](Event event) {
    const HttpHead& head = parser->head();
    const std::string_view text = head.text;
    if (event == Event::kHead) {
      seen += "[";
      seen += options.kind == HttpParser::Kind::kRequests ? std::string{http_methods()[head.code]}
                                                          : std::to_string(head.code);
      seen += " " + std::string{text.substr(0, head.fields_start)};
      seen += describe_fields(text.substr(head.fields_start));
      seen += std::string{head.upgrade ? " upgrade" : ""} + (head.keep_alive ? "]" : " last]");
    }
    if (event == Event::kBody) seen += parser->body();
    if (event == Event::kEnd) seen += "[end" + describe_fields(text) + "]";
    if (event == Event::kError) seen += parser->error().code;
    return event;
  };
  for (std::size_t index = 0; !input.empty(); ++index) {
    // A copy, so that the sanitizers notice a view that outlives its piece.
    const std::string piece{input.substr(0, index < sizes.size() ? sizes[index] : input.size())};
    input.remove_prefix(piece.size());
    std::string_view left = piece;
    for (Event event{}; (event = note(parser->next(left))) != Event::kNeedMore;) {
      if (event == Event::kError) return seen;
    }
    EXPECT_TRUE(left.empty());
  }
  note(parser->finish());
  return seen;
}

// Also requires the same result when the bytes come one by one.
std::string parse(Options options, const std::string& input) {
  std::string whole = transcript(options, input);
  EXPECT_EQ(transcript(options, input, std::vector<std::size_t>(input.size(), 1)), whole);
  return whole;
}

std::string post(const std::string& fields, const std::string& body = "") {
  return "POST / HTTP/1.1\r\n" + fields + "\r\n\r\n" + body;
}

std::string chunked(const std::string& body) { return post("Transfer-Encoding: chunked", body); }
const std::string kChunkedHead = "[POST / Transfer-Encoding:chunked]";

TEST(HttpParser, ReadsPipelinedRequests) {
  EXPECT_EQ(parse(kRequests, "\r\nGET /a?b HTTP/1.1\r\nHost:  x \r\nEmpty:\r\n\r\n" +
                                 post("Content-Length: 3", "abc") + "GET / HTTP/1.0\r\n\r\n"),
            "[GET /a?b Host:x Empty:][POST / Content-Length:3]abc[end][GET / last]");
}

TEST(HttpParser, ReadsChunksAndTrailers) {
  EXPECT_EQ(parse(kRequests, chunked("3;a=\"b\"\r\nabc\r\n1\r\nd\r\n0\r\nSum: 4\r\n\r\n")),
            kChunkedHead + "abcd[end Sum:4]");
}

TEST(HttpParser, MarksKnownNames) {
  const auto parser = HttpParser::create(kRequests);
  std::string_view input = "GET / HTTP/1.1\r\nhOsT: x\r\n\r\n";
  ASSERT_EQ(parser->next(input), Event::kHead);
  EXPECT_EQ(known_field_names()[static_cast<std::uint8_t>(parser->head().text[1])], "Host");
  EXPECT_TRUE(parser->head().has_host);
}

TEST(HttpParser, ReadsResponses) {
  EXPECT_EQ(parse(kResponses,
                  "HTTP/1.1 100\r\n\r\nHTTP/1.1 204 None\r\nContent-Length: 9\r\n\r\n"
                  "HTTP/1.1 200 OK\r\n\r\nuntil the end"),
            "[100 ][204 None Content-Length:9][200 OK last]until the end[end]");
  EXPECT_EQ(parse(kResponses, "SSH-2.0"), "HPE_INVALID_CONSTANT");
}

TEST(HttpParser, NeedsBothFieldsForAnUpgrade) {
  EXPECT_EQ(parse(kRequests, post("Connection: upgrade")), "[POST / Connection:upgrade]");
  EXPECT_EQ(parse(kRequests, post("Connection: a, Upgrade\r\nUpgrade: b")),
            "[POST / Connection:a, Upgrade Upgrade:b upgrade]");
}

TEST(HttpParser, RefusesAmbiguousLengthsEvenWhenLenient) {
  const std::pair<const char*, const char*> cases[] = {
      {"Content-Length: 1\r\nContent-Length: 1", "HPE_UNEXPECTED_CONTENT_LENGTH"},
      {"Content-Length: 1\r\nContent-Length: 2", "HPE_UNEXPECTED_CONTENT_LENGTH"},
      {"Content-Length: 1, 1", "HPE_INVALID_CONTENT_LENGTH"},
      {"Content-Length: -1", "HPE_INVALID_CONTENT_LENGTH"},
      {"Content-Length: 18446744073709551619", "HPE_INVALID_CONTENT_LENGTH"},
      {"Content-Length : 1", "HPE_INVALID_HEADER_TOKEN"},
      {"Content-Length: 1\r\nTransfer-Encoding: chunked", "HPE_INVALID_TRANSFER_ENCODING"},
      {"Transfer-Encoding: gzip\r\nContent-Length: 1", "HPE_INVALID_CONTENT_LENGTH"},
      {"Transfer-Encoding: chunked;x", "HPE_INVALID_TRANSFER_ENCODING"},
      {"Transfer-Encoding: gzip", "[POST / Transfer-Encoding:gzip]HPE_INVALID_TRANSFER_ENCODING"},
  };
  for (const auto& [fields, expected] : cases) {
    EXPECT_EQ(parse(kRequests, post(fields, "x")), expected) << fields;
    EXPECT_EQ(parse(kLenient, post(fields, "x")), expected) << fields;
  }
}

TEST(HttpParser, RefusesALoneCarriageReturn) {
  for (const Options options : {kRequests, kLenient}) {
    EXPECT_EQ(parse(options, post("A: b\r\n\rZ")), "HPE_LF_EXPECTED");
    EXPECT_EQ(parse(options, post("A: b\rC: d")), "HPE_LF_EXPECTED");
    EXPECT_EQ(parse(options, chunked("0\r\n\rZ\r\n")), kChunkedHead + "HPE_LF_EXPECTED");
  }
}

TEST(HttpParser, RefusesMalformedChunks) {
  EXPECT_EQ(parse(kRequests, chunked("2;\nxx\r\n")), kChunkedHead + "HPE_INVALID_CHUNK_SIZE");
  EXPECT_EQ(parse(kRequests, chunked("1\r\nabc")), kChunkedHead + "aHPE_STRICT");
  EXPECT_EQ(parse(kRequests, chunked("1;" + std::string(20'000, 'a'))),
            kChunkedHead + "HPE_CHUNK_EXTENSIONS_OVERFLOW");
}

TEST(HttpParser, AcceptsOddLinesOnlyWhenLenient) {
  const std::pair<const char*, const char*> cases[] = {
      {"A: b\x01", "[POST / A:b\x01]"},
      {"A: b\r\n c", "[POST / A:b c]"},
      {"A: b\nC: d", "[POST / A:b C:d]"},
  };
  for (const auto& [fields, expected] : cases) {
    EXPECT_TRUE(parse(kRequests, post(fields)).starts_with("HPE_")) << fields;
    EXPECT_EQ(parse(kLenient, post(fields)), expected);
  }
}

TEST(HttpParser, LimitsTheHead) {
  constexpr Options kSmall{HttpParser::Kind::kRequests, 10};
  EXPECT_EQ(parse(kSmall, post("A: 1234567")), "[POST / A:1234567]");
  EXPECT_EQ(parse(kSmall, post("A: 12345678")), "HPE_HEADER_OVERFLOW");
  EXPECT_EQ(parse(kSmall, "GET /" + std::string(100, 'a')), "HPE_HEADER_OVERFLOW");
}

TEST(HttpParser, LimitsTheFieldsOfTheHeadAndOfTheTrailers) {
  constexpr Options kTwo{.kind = HttpParser::Kind::kRequests, .max_fields = 2};
  EXPECT_EQ(parse(kTwo, post("A: 1\r\nB: 2")), "[POST / A:1 B:2]");
  EXPECT_EQ(parse(kTwo, post("A: 1\r\nB: 2\r\nC: 3")), "HPE_HEADER_OVERFLOW");
  EXPECT_EQ(parse(kTwo, chunked("0\r\nA: 1\r\nB: 2\r\n\r\n")), kChunkedHead + "[end A:1 B:2]");
  EXPECT_EQ(parse(kTwo, chunked("0\r\nA: 1\r\nB: 2\r\nC: 3\r\n\r\n")),
            kChunkedHead + "HPE_HEADER_OVERFLOW");
}

TEST(HttpParser, RefusesOtherProtocolsAndCutMessages) {
  EXPECT_EQ(parse(kRequests, "hello"), "HPE_INVALID_METHOD");
  EXPECT_EQ(parse(kRequests, post("Content-Length: 2", "a")),
            "[POST / Content-Length:2]aHPE_INVALID_EOF_STATE");
  EXPECT_EQ(parse(kRequests, post("Connection: close", "GET")),
            "[POST / Connection:close last]HPE_CLOSED_CONNECTION");
}

// Sound messages, with a few stretches removed or replaced by bytes that matter to the grammar.
std::string damaged_messages(bool requests) {
  const std::string start = requests ? "POST /a HTTP/1.1\r\n" : "HTTP/1.1 200 OK\r\n";
  std::string text;
  for (int count = *rc::gen::inRange(1, 4); count > 0; --count) {
    text += start + *rc::gen::element<std::string>(
                        "Connection: a b\r\nHost: " + std::string(90, 'x') + "\r\n\r\n",
                        "Content-Length: 4\r\nA: b\r\n\r\nbody",
                        "Transfer-Encoding: chunked\r\n\r\n2;a=b\r\nhi\r\n0\r\nA: b\r\n\r\n");
  }
  for (int count = *rc::gen::inRange(0, 4); count > 0; --count) {
    text.replace(*rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, text.size())),
                 *rc::gen::inRange(0, 3),
                 *rc::gen::element<std::string>("", "\r", "\n", "\r\n", " ", "\r\n ", ":", ";", "0",
                                                "\"", "\x01", std::string(70, 'f')));
  }
  return text;
}

Options any_options() {
  return {*rc::gen::element(HttpParser::Kind::kRequests, HttpParser::Kind::kResponses),
          *rc::gen::element<std::uint32_t>(40, 120, 16384), *rc::gen::arbitrary<bool>()};
}

std::vector<std::size_t> any_sizes() {
  return *rc::gen::container<std::vector<std::size_t>>(200, rc::gen::inRange<std::size_t>(1, 40));
}

RC_GTEST_PROP(HttpParser, AnyDivisionGivesTheSameEvents, ()) {
  const Options options = any_options();
  const std::string input = damaged_messages(options.kind == HttpParser::Kind::kRequests);
  RC_ASSERT(transcript(options, input, any_sizes()) == transcript(options, input));
}

// A proxy in front might take either for the end of a line, and so see other requests.
RC_GTEST_PROP(HttpParser, AStrayLineBreakInAHeadIsAlwaysRefused, ()) {
  std::string input = post("Host: a\r\nConnection: a b\r\nContent-Length: 0");
  const auto at = *rc::gen::resize(100, rc::gen::inRange<std::size_t>(1, input.size()));
  input.insert(at, *rc::gen::element<std::string>("\rZ", "Z\n"));
  RC_ASSERT(transcript(kRequests, input, any_sizes()).starts_with("HPE_"));
}

RC_GTEST_PROP(HttpParser, RandomFieldsNeverCompleteAMessage, (const std::string& bytes)) {
  RC_PRE(!bytes.contains('\n'));
  const Options options = any_options();
  const bool requests = options.kind == HttpParser::Kind::kRequests;
  const std::string input = (requests ? "GET / HTTP/1.1\r\n" : "HTTP/1.1 200 OK\r\n") + bytes;
  RC_ASSERT(transcript(options, input, any_sizes()).starts_with("HPE_"));
}

// The same inputs in every run, and many more than a property gets.
class HttpFuzz : public testing::Test {
 protected:
  static constexpr int kRounds = 10'000;

  std::size_t below(std::size_t limit) { return random_() % limit; }

  std::string bytes(std::size_t count) {
    constexpr std::string_view kTelling = "\r\n\r\n \t:;,=\"019af";
    std::string text(count, 0);
    for (char& byte : text) {
      byte = below(3) == 0 ? static_cast<char>(below(256)) : kTelling[below(kTelling.size())];
    }
    return text;
  }

  std::vector<std::size_t> sizes() {
    std::vector<std::size_t> all(below(60));
    for (std::size_t& size : all) size = 1 + below(30);
    return all;
  }

  // Sound requests, whose bodies look like framing, and their transcript.
  std::pair<std::string, std::string> conversation() {
    std::string sent;
    std::string seen;
    for (std::size_t left = 1 + below(3); left > 0; --left) {
      if (below(2) == 0) {
        const std::string body = bytes(1 + below(40));
        sent += post(std::format("Content-Length: {}", body.size()), body);
        seen += std::format("[POST / Content-Length:{}]{}[end]", body.size(), body);
        continue;
      }
      sent += chunked("");
      seen += kChunkedHead;
      for (std::size_t chunks = below(4); chunks > 0; --chunks) {
        const std::string piece = bytes(1 + below(40));
        sent += std::format("{:x}{}\r\n{}\r\n", piece.size(), below(2) == 0 ? "" : ";a=b", piece);
        seen += piece;
      }
      sent += "0\r\nSum: 1\r\n\r\n";
      seen += "[end Sum:1]";
    }
    return {sent, seen};
  }

 private:
  std::mt19937 random_{1};  // NOLINT(cert-msc32-c,cert-msc51-cpp,bugprone-random-generator-seed)
};

TEST_F(HttpFuzz, BodiesComeBackAsTheyWereFramed) {
  for (int round = 0; round < kRounds; ++round) {
    const auto [sent, seen] = conversation();
    ASSERT_EQ(transcript(kRequests, sent, sizes()), seen) << testing::PrintToString(sent);
  }
}

TEST_F(HttpFuzz, DamagedInputReadsTheSameInAnyDivision) {
  for (int round = 0; round < kRounds; ++round) {
    std::string sent = conversation().first;
    for (std::size_t left = 1 + below(3); left > 0; --left) {
      const std::size_t at = below(sent.size());
      const std::size_t removed = below(3);
      sent.replace(at, removed, bytes(below(4)));
    }
    const Options options = round % 2 == 0 ? kRequests : kLenient;
    ASSERT_EQ(transcript(options, sent, sizes()), transcript(options, sent))
        << "round " << round << ": " << testing::PrintToString(sent);
  }
}

}  // namespace
}  // namespace bucle::protocol
