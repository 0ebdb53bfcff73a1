// TextDecoder's encodings other than UTF-8, from ICU.
#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>

#include "engine/binding.h"
#include "node/bytes/text.h"

namespace bucle::node {
namespace {

struct Converter final : engine::Resource {
  icu::LocalUConverterPointer icu;
};

// Nothing if ICU lacks the encoding.
std::unique_ptr<Converter> open(std::string name, bool fatal) {
  UErrorCode status = U_ZERO_ERROR;
  auto converter = std::make_unique<Converter>();
  converter->icu.adoptInstead(ucnv_open(name.c_str(), &status));
  // ICU's own substitute is U+001A in some encodings, where the web wants U+FFFD.
  const UConverterToUCallback replace = [](const void*, UConverterToUnicodeArgs* args, const char*,
                                           std::int32_t, UConverterCallbackReason reason,
                                           UErrorCode* error) {
    if (reason > UCNV_IRREGULAR) return;
    *error = U_ZERO_ERROR;
    ucnv_cbToUWriteUChars(args, u"\ufffd", 1, 0, error);
  };
  ucnv_setToUCallBack(converter->icu.getAlias(), fatal ? UCNV_TO_U_CALLBACK_STOP : replace, nullptr,
                      nullptr, nullptr, &status);
  return U_SUCCESS(status) ? std::move(converter) : nullptr;
}

// `undefined` if the converter is fatal and the bytes are malformed.
engine::Result<Value> convert(engine::Realm& realm, Converter& converter, engine::Bytes bytes,
                              bool is_last) {
  constexpr std::size_t kStep = 1 << 16;
  const auto* source = reinterpret_cast<const char*>(bytes.data());
  const char* const end = source + bytes.size();
  std::u16string units;
  UErrorCode status = U_ZERO_ERROR;
  do {
    status = U_ZERO_ERROR;
    // ICU takes less than 2 GiB at once.
    const std::size_t taken = std::min<std::size_t>(end - source, kStep);
    const std::size_t used = units.size();
    units.resize_and_overwrite(used + taken + 8, [&](char16_t* data, std::size_t size) {
      char16_t* target = data + used;
      ucnv_toUnicode(converter.icu.getAlias(), &target, data + size, &source, source + taken,
                     nullptr, static_cast<UBool>(is_last && source + taken == end), &status);
      return target - data;
    });
  } while (units.size() <= v8::String::kMaxLength &&
           (status == U_BUFFER_OVERFLOW_ERROR || (U_SUCCESS(status) && source != end)));
  const bool malformed = U_FAILURE(status) && status != U_BUFFER_OVERFLOW_ERROR;
  if (is_last || malformed) ucnv_resetToUnicode(converter.icu.getAlias());
  if (malformed) return v8::Undefined(realm.isolate());
  return utf16_to_string(realm.isolate(),
                         {reinterpret_cast<const std::uint8_t*>(units.data()), units.size() * 2});
}

const engine::BindingModule kConverter{
    "converter", {engine::bind<open>("open"), engine::bind<convert>("convert")}};

}  // namespace
}  // namespace bucle::node
