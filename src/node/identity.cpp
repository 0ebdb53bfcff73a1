// What the runtime is made of, for `process.versions`.
#include "node/identity.h"

#include <openssl/opensslv.h>
#include <uv.h>
#include <v8-initialization.h>
#include <zlib.h>

#include "engine/binding.h"

namespace bucle::node {
namespace {

engine::Record versions(engine::Realm& realm) {
  return engine::Record{realm}
      .set("node", kNodeVersion)
      .set("bucle", bucle_version())
      .set("v8", v8::V8::GetVersion())
      .set("uv", uv_version_string())
      .set("openssl", OPENSSL_VERSION_STR)
      .set("zlib", ZLIB_VERSION);
}

std::string_view arch() {
#ifdef __aarch64__
  return "arm64";
#else
  return "x64";
#endif
}

const engine::BindingModule kIdentity{
    "identity", {engine::bind<versions>("versions"), engine::bind<arch>("arch")}};

}  // namespace

std::string_view bucle_version() { return BUCLE_VERSION; }

}  // namespace bucle::node
