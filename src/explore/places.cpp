#include "explore/places.h"

#include <v8-debug.h>

#include <fstream>

#include "engine/convert.h"
#include "engine/frames.h"

namespace bucle::explore {
namespace {

constexpr int kDeepestFrame = 40;
// Reading a stack takes microseconds, so a very long run names the rest by inheritance alone.
constexpr std::uint32_t kMostStacks = 50'000;

// Part of the token's format: FNV-1a of the line without its blanks, as four base-36 digits.
std::string mark_of(std::string_view line) {
  if (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
  std::uint32_t hash = 2166136261U;
  for (const unsigned char letter : line) {
    if (letter > ' ') hash = (hash ^ letter) * 16777619U;
  }
  std::string mark;
  for (; mark.size() < 4; hash /= 36) mark += "0123456789abcdefghijklmnopqrstuvwxyz"[hash % 36];
  return mark;
}

}  // namespace

Places::Id Places::here() {
  engine::Realm* realm = engine::Realm::current();
  if (realm == nullptr || realm->stopping() || ++stacks_read_ > kMostStacks) return current_;
  v8::Isolate* isolate = realm->isolate();
  const v8::HandleScope scope{isolate};
  const Local<v8::StackTrace> stack = v8::StackTrace::CurrentStackTrace(isolate, kDeepestFrame);
  Id in_package = kUnknown;
  for (int depth = 0; depth < stack->GetFrameCount(); ++depth) {
    const Local<v8::StackFrame> frame = stack->GetFrame(isolate, depth);
    const Local<v8::String> name = frame->GetScriptName();
    if (name.IsEmpty()) continue;
    const std::string script = engine::to_utf8(isolate, name);
    const bool is_package = script.contains("/node_modules/");
    if (script.starts_with("node:") || (is_package && in_package != kUnknown)) continue;
    if (is_package && current_ != kUnknown) continue;
    const Id id = intern(script, static_cast<std::uint32_t>(frame->GetLineNumber()));
    if (!is_package) return current_ = id;
    in_package = id;
  }
  return current_ != kUnknown ? current_ : in_package;
}

Places::Id Places::intern(const std::string& script, std::uint32_t line) {
  const auto [known, is_new] = ids_.try_emplace({script, line}, static_cast<Id>(places_.size()));
  if (!is_new) return known->second;
  const std::string file = engine::path_of_script(script);
  const auto [source, unread] = sources_.try_emplace(file);
  if (unread) {
    std::ifstream lines{file};
    for (std::string text; std::getline(lines, text);) source->second.push_back(std::move(text));
  }
  // Code that is in no file, such as a worker's `eval` source, is known by its line number.
  const bool has_text = line >= 1 && line <= source->second.size();
  places_.push_back(
      {file, line, mark_of(has_text ? source->second[line - 1] : std::to_string(line))});
  return known->second;
}

std::string Places::describe(Id id) const {
  if (id == kUnknown) return "";
  return engine::short_place(places_[id].file, static_cast<int>(places_[id].line));
}

}  // namespace bucle::explore
