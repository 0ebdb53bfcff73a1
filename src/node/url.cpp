// URL parsing, by ada. A URL crosses the boundary as its serialization and nothing else.
#include "engine/binding.h"

// ada's stable C interface. libnode.so exports it but ships no header for it.
extern "C" {
struct AdaString {
  const char* data;
  std::size_t size;
};
void* ada_parse(const char* input, std::size_t size);
void* ada_parse_with_base(const char* input, std::size_t size, const char* base,
                          std::size_t base_size);
bool ada_is_valid(void* url);
void ada_free(void* url);
AdaString ada_get_href(void* url);
bool ada_set_protocol(void* url, const char* input, std::size_t size);
bool ada_set_username(void* url, const char* input, std::size_t size);
bool ada_set_password(void* url, const char* input, std::size_t size);
bool ada_set_host(void* url, const char* input, std::size_t size);
bool ada_set_hostname(void* url, const char* input, std::size_t size);
bool ada_set_port(void* url, const char* input, std::size_t size);
bool ada_set_pathname(void* url, const char* input, std::size_t size);
void ada_set_search(void* url, const char* input, std::size_t size);
void ada_set_hash(void* url, const char* input, std::size_t size);
AdaString ada_idna_to_ascii(const char* input, std::size_t size);
AdaString ada_idna_to_unicode(const char* input, std::size_t size);
void ada_free_owned_string(AdaString owned);
}

namespace bucle::node {
namespace {

using engine::bind;
using engine::Realm;
using Url = std::unique_ptr<void, decltype([](void* url) { ada_free(url); })>;

std::string_view href_of(const Url& url) {
  const AdaString href = ada_get_href(url.get());
  return {href.data, href.size};
}

// A serialization is ASCII, so it needs no decoding.
MaybeValue href_to_js(Realm& realm, std::string_view href) {
  if (href.size() > v8::String::kMaxLength) return {};
  return v8::String::NewFromOneByte(realm.isolate(),
                                    reinterpret_cast<const std::uint8_t*>(href.data()),
                                    v8::NewStringType::kNormal, static_cast<int>(href.size()))
      .ToLocalChecked();
}

MaybeValue parse(Realm& realm, Local<v8::String> given, const std::optional<std::string>& base) {
  const std::string input = engine::to_utf8(realm.isolate(), given);
  const Url url{base ? ada_parse_with_base(input.data(), input.size(), base->data(), base->size())
                     : ada_parse(input.data(), input.size())};
  if (!ada_is_valid(url.get())) return {};
  return href_of(url) == input ? MaybeValue{given} : href_to_js(realm, href_of(url));
}

// A setter that refuses its value leaves the URL as it was.
template <auto Setter>
MaybeValue with(Realm& realm, const std::string& href, const std::string& value) {
  const Url url{ada_parse(href.data(), href.size())};
  if (!ada_is_valid(url.get())) return {};
  Setter(url.get(), value.data(), value.size());
  return href_to_js(realm, href_of(url));
}

template <auto Conversion>
Value convert_domain(Realm& realm, const std::string& domain) {
  const AdaString owned = Conversion(domain.data(), domain.size());
  const Value text = engine::new_string(realm.isolate(), {owned.data, owned.size});
  ada_free_owned_string(owned);
  return text;
}

const engine::BindingModule kUrl{
    "url",
    {bind<parse>("parse"), bind<with<ada_set_protocol>>("withProtocol"),
     bind<with<ada_set_username>>("withUsername"), bind<with<ada_set_password>>("withPassword"),
     bind<with<ada_set_host>>("withHost"), bind<with<ada_set_hostname>>("withHostname"),
     bind<with<ada_set_port>>("withPort"), bind<with<ada_set_pathname>>("withPathname"),
     bind<with<ada_set_search>>("withSearch"), bind<with<ada_set_hash>>("withHash"),
     bind<convert_domain<ada_idna_to_ascii>>("toASCII"),
     bind<convert_domain<ada_idna_to_unicode>>("toUnicode")}};

}  // namespace
}  // namespace bucle::node
