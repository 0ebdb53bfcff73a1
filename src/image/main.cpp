// make-image MODULES.json OUT HOST...: turns compiled modules into an image, with one context for
// each of these entries in lib/hosts.
#include <cstdio>
#include <fstream>
#include <nlohmann/json.hpp>
#include <span>

#include "engine/binding.h"
#include "engine/builtins.h"
#include "engine/platform.h"
#include "io/system_world.h"
#include "loop/node_loop.h"

namespace bucle::engine {
namespace {

// A realm whose loop never runs.
struct Workshop {
  Workshop(std::string_view bytes, v8::Isolate* isolate, std::size_t context = 0)
      : image{bytes},
        launch{.options = {{"context", std::to_string(context)}}},
        realm{image, session, loop, *seat.port, Realm::default_constraints(), isolate} {}

  Image image;
  Launch launch;
  io::SystemWorld world;
  Session session{launch, world};
  io::Seat seat = world.add_thread();
  loop::NodeLoop loop{seat.seams()};
  Realm realm;
};

[[noreturn]] void report(Realm& realm, const v8::TryCatch& caught) {
  const Value stack = caught.StackTrace(realm.context()).FromMaybe(caught.Exception());
  std::fprintf(stderr, "make-image: %s\n", *v8::String::Utf8Value{realm.isolate(), stack});
  std::_Exit(1);
}

// The snapshot holds whatever each host's `prepare` function has loaded.
std::string make_snapshot(const Image::Parts& parts, std::span<char*> hosts) {
  v8::Isolate::CreateParams params;
  params.array_buffer_allocator_shared.reset(v8::ArrayBuffer::Allocator::NewDefaultAllocator());
  params.external_references = external_references();
  const std::string bytes = Image::encode(parts);  // The heap's source strings point into it.
  v8::SnapshotCreator creator{params};
  for (const std::string host : hosts) {
    Workshop workshop{bytes, creator.GetIsolate()};
    Realm& realm = workshop.realm;
    const v8::HandleScope scope{realm.isolate()};
    const v8::TryCatch caught{realm.isolate()};
    if (realm.call("hosts/" + host, "prepare").IsEmpty()) report(realm, caught);
    // The isolate keeps the target of each new `WeakRef`, and a snapshot cannot hold that list.
    realm.isolate()->ClearKeptObjects();
    if (creator.AddContext(realm.context()) == 0) {
      creator.SetDefaultContext(v8::Context::New(realm.isolate()));
    }
    creator.AddData(realm.context(), realm.loader());
  }
  const v8::StartupData blob = creator.CreateBlob(v8::SnapshotCreator::FunctionCodeHandling::kKeep);
  const std::unique_ptr<const char[]> owned{blob.data};
  return {blob.data, static_cast<std::size_t>(blob.raw_size)};
}

// V8 accepts a code cache only from an isolate that started from the same snapshot.
void add_code_caches(Image::Parts& parts, std::size_t context) {
  const std::string bytes = Image::encode(parts);
  Workshop workshop{bytes, nullptr, context};
  Realm& realm = workshop.realm;
  for (const std::string_view id : workshop.image.list("source:")) {
    const v8::HandleScope scope{realm.isolate()};
    const v8::TryCatch caught{realm.isolate()};
    const Value loaded = realm.call("boot", "isLoaded", {to_js(realm, id)}).ToLocalChecked();
    const std::string name = "cache:" + std::string{id};
    if (loaded->IsTrue() || parts.contains(name)) continue;
    parts[name] = make_code_cache(realm, id);
    if (caught.HasCaught()) report(realm, caught);
  }
}

// One write would add 4 MB to the resident size of every run: tools/prelink.mjs says why.
bool write_in_pieces(const std::string& path, std::string_view bytes) {
  constexpr std::size_t kPiece = 64UZ * 1024;
  std::ofstream file{path, std::ios::binary};
  for (std::size_t at = 0; at < bytes.size(); at += kPiece) file << bytes.substr(at, kPiece);
  return file.flush().good();
}

}  // namespace
}  // namespace bucle::engine

int main(int argc, char** argv) {
  using namespace bucle::engine;
  if (argc < 4) return 2;
  const std::span hosts{argv + 3, argv + argc};
  Image::Parts parts;
  const auto modules = nlohmann::json::parse(std::ifstream{argv[1]});
  for (const auto& [id, source] : modules.items()) parts["source:" + id] = source;
  start_engine({});
  parts["snapshot"] = make_snapshot(parts, hosts);
  for (std::size_t context = 0; context < hosts.size(); ++context) add_code_caches(parts, context);
  // Renamed into place, since a running program may have the old file mapped.
  const std::string unfinished = std::string{argv[2]} + ".part";
  const bool written = write_in_pieces(unfinished, Image::encode(parts));
  std::_Exit(written && std::rename(unfinished.c_str(), argv[2]) == 0 ? 0 : 1);
}
