#include "explore/record.h"

#include <cstring>

namespace bucle::explore {
namespace {

// The one list of fields, for writing and for reading.
void visit(auto& codec, auto& value) {
  using T = std::remove_cvref_t<decltype(value)>;
  const auto each = [&](auto&... fields) { (visit(codec, fields), ...); };
  if constexpr (std::is_arithmetic_v<T>) {
    codec.bytes(&value, sizeof value);
  } else if constexpr (std::same_as<T, Name>) {
    each(value.label, value.kind, value.occurrence, value.line, value.mark);
  } else if constexpr (std::same_as<T, Branch>) {
    each(value.name, value.taken, value.options);
  } else if constexpr (std::same_as<T, Record>) {
    each(value.token, value.branches, value.truncated, value.futile, value.order, value.passes,
         value.words, value.error, value.error_site, value.awaits, value.stopped,
         value.had_children, value.had_blocked_job, value.went_outside, value.refusal,
         value.modules);
  } else {
    codec.size_of(value);
    for (auto& item : value) visit(codec, item);
  }
}

struct Writer {
  void bytes(const void* data, std::size_t size) {
    out.append(static_cast<const char*>(data), size);
  }
  void size_of(const auto& list) {
    const auto size = static_cast<std::uint32_t>(list.size());
    bytes(&size, sizeof size);
  }
  std::string out;
};

// A run that was killed leaves a short record, or none. What is missing stays empty.
struct Reader {
  void bytes(void* data, std::size_t size) {
    if (size > in.size()) return;
    std::memcpy(data, in.data(), size);
    in.remove_prefix(size);
  }
  void size_of(auto& list) {
    std::uint32_t size = 0;
    bytes(&size, sizeof size);
    list.resize(std::min<std::size_t>(size, in.size()));
  }
  std::string_view in;
};

}  // namespace

std::string Record::encode() const {
  Writer writer;
  visit(writer, *this);
  return std::move(writer.out);
}

Record Record::decode(std::string_view bytes) {
  Record record;
  Reader reader{bytes};
  visit(reader, record);
  return record;
}

}  // namespace bucle::explore
