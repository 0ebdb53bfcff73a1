// Runs a codec over a chunk, at once or on the pool. A job works on its own copy of the input and
// fills its own output, so nothing that the program does to a buffer can reach it.
#include "engine/binding.h"

#include <zlib.h>

#include "engine/byte_block.h"
#include "node/zlib/codec.h"

namespace bucle::node::zlib {
namespace {

using namespace engine;

constexpr std::size_t kFirstOutputSize = std::size_t{16} * 1024;

// What a job shares with the handle, which may be closed while the job runs.
struct Work {
  Settings settings;
  std::unique_ptr<Codec> codec;
  std::vector<std::uint8_t> held;
  Input unread;  // Of `held`.
  bool is_running = false;
};

struct Coder : Resource {
  std::shared_ptr<Work> work = std::make_shared<Work>();
};

struct Outcome {
  ByteBlock output;
  std::size_t used = 0;
  Status status;
};

// Stops early once there are `limit` bytes of output.
Outcome convert(Codec& codec, Input& input, int flush, std::size_t limit, ByteBlock first = {}) {
  Outcome outcome{std::move(first)};
  const std::size_t given = input.size();
  std::size_t filled = 0;
  for (std::size_t room = 0; outcome.status && filled == room && filled < limit;) {
    room = std::min(limit, std::max({kFirstOutputSize, given, filled * 2}));
    if (!outcome.output.resize(room)) {
      outcome.status = std::unexpected{Fault{Z_MEM_ERROR, "out of memory", "Z_MEM_ERROR"}};
      break;
    }
    Output spare = outcome.output.bytes().subspan(filled);
    outcome.status = codec.step(input, spare, flush);
    filled = room - spare.size();
  }
  if (!outcome.output.resize(filled)) outcome.output = {};
  outcome.used = given - input.size();
  return outcome;
}

Local<v8::Array> describe(Realm& realm, Outcome outcome) {
  if (outcome.status) return make_array(realm, std::move(outcome.output), outcome.used);
  const auto& [number, message, code] = outcome.status.error();
  return make_array(realm, std::move(outcome.output), outcome.used,
                    make_array(realm, number, message, code));
}

Result<> start(Work& work) {
  const Mode mode = work.settings.mode;
  const bool is_zstd = mode >= Mode::kZstdCompress;
  const auto make = is_zstd                       ? make_zstd_codec
                    : mode >= Mode::kBrotliDecode ? make_brotli_codec
                                                  : make_deflate_codec;
  work.codec = make(work.settings);
  if (work.codec) return {};
  return fail("ERR_ZLIB_INITIALIZATION_FAILED",
              is_zstd ? "Setting parameter failed" : "Initialization failed");
}

Result<Work*> idle_work(Coder& coder) {
  if (!coder.work || !coder.work->codec) return fail("ERR_INVALID_STATE", "zlib binding closed");
  if (coder.work->is_running) return fail("ERR_INVALID_STATE", "A write is in progress");
  return coder.work.get();
}

// `parameters` holds keys and values in turn.
Result<std::unique_ptr<Coder>> open_coder(std::uint8_t mode, const std::vector<int>& parameters,
                                          std::optional<Bytes> dictionary,
                                          std::optional<std::uint64_t> pledged_size,
                                          bool single_frame) {
  auto coder = std::make_unique<Coder>();
  Settings& settings = coder->work->settings;
  settings = {.mode = Mode{mode}, .pledged_size = pledged_size, .single_frame = single_frame};
  for (std::size_t at = 0; at + 1 < parameters.size(); at += 2) {
    settings.parameters.push_back({parameters[at], parameters[at + 1]});
  }
  if (dictionary) settings.dictionary.assign(dictionary->begin(), dictionary->end());
  return start(*coder->work).transform([&] { return std::move(coder); });
}

void close_coder(Coder& coder) { coder.work.reset(); }

Result<> reset(Coder& coder) {
  return idle_work(coder).and_then([](Work* work) { return start(*work); });
}

Result<> retune(Coder& coder, int level, int strategy) {
  return idle_work(coder).transform([&](Work* work) { work->codec->retune(level, strategy); });
}

Result<Local<v8::Array>> run_now(Realm& realm, Coder& coder, Bytes bytes, int flush,
                                 std::size_t limit) {
  return idle_work(coder).transform([&](Work* work) {
    Input input = bytes;
    return describe(realm, convert(*work->codec, input, flush, limit));
  });
}

// Without `bytes`, goes on with what the last job left unread.
Result<> run_later(Realm& realm, Coder& coder, std::optional<Bytes> bytes, int flush,
                   std::size_t limit, Callback callback) {
  return idle_work(coder).transform([&](Work* work) {
    if (bytes) {
      work->held.assign(bytes->begin(), bytes->end());
      work->unread = work->held;
    }
    work->is_running = true;
    auto outcome = std::make_unique<Outcome>();
    // A block grows in the arena where it began. Each pool thread's would keep a peak of its own.
    std::ignore = outcome->output.resize(kFirstOutputSize);
    realm.port().submit({
        .label = "zlib",
        .work =
            [work, flush, limit, out = outcome.get()] {
              *out = convert(*work->codec, work->unread, flush, limit, std::move(out->output));
            },
        .done =
            [&realm, work = coder.work, outcome = std::move(outcome),
             callback = std::move(callback)] {
              work->is_running = false;
              if (work->unread.empty()) work->held = std::vector<std::uint8_t>{};
              const v8::HandleScope scope{realm.isolate()};
              callback(describe(realm, std::move(*outcome)));
            },
        .resource_type = "",
    });
  });
}

std::uint32_t checksum(Bytes bytes, std::uint32_t so_far) {
  // zlib starts afresh when it is given no memory at all.
  return bytes.empty() ? so_far : crc32_z(so_far, bytes.data(), bytes.size());
}

const BindingModule kZlib{"zlib",
                          {
                              bind<open_coder>("open"),
                              bind<close_coder>("close"),
                              bind<reset>("reset"),
                              bind<retune>("retune"),
                              bind<run_now>("runNow"),
                              bind<run_later>("runLater"),
                              bind<checksum>("crc32"),
                          }};

}  // namespace
}  // namespace bucle::node::zlib
