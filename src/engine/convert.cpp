#include "engine/convert.h"

#include <algorithm>

#include "engine/utf8.h"

namespace bucle::engine {

Local<v8::String> new_string(v8::Isolate* isolate, std::string_view utf8) {
  if (utf8.empty() || utf8.size() > v8::String::kMaxLength) return v8::String::Empty(isolate);
  return v8::String::NewFromUtf8(isolate, utf8.data(), v8::NewStringType::kNormal,
                                 static_cast<int>(utf8.size()))
      .ToLocalChecked();
}

std::string to_utf8(v8::Isolate* isolate, Local<v8::String> text) {
  std::string utf8;
  utf8.resize_and_overwrite(text->Utf8LengthV2(isolate), [&](char* data, std::size_t size) {
    return write_utf8(isolate, text, {data, size}).bytes_written;
  });
  return utf8;
}

std::optional<Bytes> bytes_of(Value value) {
  const auto span = [](void* data, std::size_t offset, std::size_t size) {
    return size == 0 ? Bytes{} : Bytes{static_cast<std::uint8_t*>(data) + offset, size};
  };
  if (value->IsArrayBufferView()) {
    const auto view = value.As<v8::ArrayBufferView>();
    return span(view->Buffer()->Data(), view->ByteOffset(), view->ByteLength());
  }
  if (value->IsArrayBuffer()) {
    const auto buffer = value.As<v8::ArrayBuffer>();
    return span(buffer->Data(), 0, buffer->ByteLength());
  }
  if (value->IsSharedArrayBuffer()) {
    const auto buffer = value.As<v8::SharedArrayBuffer>();
    return span(buffer->Data(), 0, buffer->ByteLength());
  }
  return {};
}

Local<v8::Uint8Array> copy_to_js(v8::Isolate* isolate, std::span<const std::uint8_t> bytes) {
  const Local<v8::ArrayBuffer> buffer = v8::ArrayBuffer::New(
      isolate, bytes.size(), v8::BackingStoreInitializationMode::kUninitialized);
  std::ranges::copy(bytes, static_cast<std::uint8_t*>(buffer->Data()));
  return v8::Uint8Array::New(buffer, 0, bytes.size());
}

}  // namespace bucle::engine
