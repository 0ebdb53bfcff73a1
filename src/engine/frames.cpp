#include "engine/frames.h"

#include <unistd.h>
#include <v8-debug.h>

#include <charconv>
#include <climits>

#include "engine/convert.h"

namespace bucle::engine {

Frames current_frames(v8::Isolate* isolate, int limit) {
  const v8::HandleScope scope{isolate};
  const Local<v8::StackTrace> stack = v8::StackTrace::CurrentStackTrace(isolate, limit);
  Frames frames;
  for (int depth = 0; depth < stack->GetFrameCount(); ++depth) {
    const Local<v8::StackFrame> found = stack->GetFrame(isolate, depth);
    const Local<v8::String> script = found->GetScriptName();
    if (script.IsEmpty() || script->Length() == 0 || found->IsWasm()) continue;
    Frame& frame = frames.emplace_back(to_utf8(isolate, script));
    // Finding a line makes V8 compile the function again, and no tool shows a built-in's.
    if (frame.in_builtin()) continue;
    frame.line = found->GetLineNumber();
    frame.column = found->GetColumn();
    const Local<v8::String> function = found->GetFunctionName();
    if (!function.IsEmpty()) frame.function = to_utf8(isolate, function);
  }
  return frames;
}

Frame original_frame(Realm* realm, Frame frame) {
  if (realm != nullptr) {
    const v8::HandleScope scope{realm->isolate()};
    const v8::TryCatch ignored{realm->isolate()};
    const MaybeValue answer = realm->call(
        "internal/source-maps/lookup", "originalPosition",
        {to_js(*realm, frame.script), to_js(*realm, frame.line), to_js(*realm, frame.column)});
    if (Value position; answer.ToLocal(&position) && position->IsObject()) {
      const auto read = [&]<typename T>(std::string_view key, T& field) {
        const MaybeValue value =
            position.As<v8::Object>()->Get(realm->context(), to_js(*realm, key));
        field = Convert<T>::from(*realm, value.FromMaybe(position)).value_or(field);
      };
      read("file", frame.script);
      read("line", frame.line);
      read("column", frame.column);
      // Such a name is most likely a minifier's, and is nowhere in the source.
      if (frame.function.size() <= 2) frame.function.clear();
    }
  }
  frame.script = path_of_script(frame.script);
  return frame;
}

std::string path_of_script(std::string_view script) {
  if (!script.starts_with("file://")) return std::string{script};
  std::string path;
  for (std::size_t at = std::string_view{"file://"}.size(); at < script.size(); ++at) {
    unsigned char escaped = 0;
    const char* digits = script.data() + at + 1;
    const bool is_escape = script[at] == '%' && at + 2 < script.size() &&
                           std::from_chars(digits, digits + 2, escaped, 16).ptr == digits + 2;
    path += is_escape ? static_cast<char>(escaped) : script[at];
    if (is_escape) at += 2;
  }
  return path;
}

std::string short_place(std::string_view file, int line) {
  char folder[PATH_MAX];
  const std::string prefix =
      std::string{getcwd(folder, sizeof folder) != nullptr ? folder : "\n"} + '/';
  if (file.starts_with(prefix)) file.remove_prefix(prefix.size());
  return std::string{file} + ':' + std::to_string(line);
}

}  // namespace bucle::engine
