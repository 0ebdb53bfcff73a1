#include "engine/error.h"

#include "engine/convert.h"

namespace bucle::engine {

Value make_error(v8::Isolate* isolate, const Error& error) {
  const Local<v8::String> message = new_string(isolate, error.message);
  const Value made = error.type == Error::kTypeError    ? v8::Exception::TypeError(message)
                     : error.type == Error::kRangeError ? v8::Exception::RangeError(message)
                                                        : v8::Exception::Error(message);
  if (!error.code.empty() && made->IsObject()) {
    std::ignore = made.As<v8::Object>()->CreateDataProperty(
        isolate->GetCurrentContext(), new_string(isolate, "code"), new_string(isolate, error.code));
  }
  return made;
}

void throw_error(v8::Isolate* isolate, const Error& error) {
  isolate->ThrowException(make_error(isolate, error));
}

}  // namespace bucle::engine
