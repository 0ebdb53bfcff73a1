#include "trace/sites.h"

#include <v8-message.h>
#include <v8-unwinder.h>

#include "engine/frames.h"

namespace bucle::trace {
namespace {

using engine::Convert;

// More than lib/internal/trace/stack.ts reads, since a sample also has the engine's own frames.
constexpr std::size_t kDeepestSample = 96;
constexpr std::size_t kMostStacks = 100'000;
// Its name, script, line and column, and whether it is a package's.
constexpr std::size_t kFactsOfFunction = 5;
constexpr std::string_view kOriginals = "internal/trace/originals";

// A digest of the stack's return addresses, which costs a hundredth of reading it as lines.
std::uint64_t digest_of_stack(v8::Isolate* isolate) {
  v8::RegisterState registers;
  registers.sp = registers.fp = &registers;
  void* frames[kDeepestSample];
  v8::SampleInfo sample{};
  isolate->GetStackSample(registers, frames, kDeepestSample, &sample);
  return boost::hash_range(frames, frames + sample.frames_count);
}

std::vector<Value> items_of(engine::Realm& realm, MaybeValue list) {
  if (list.IsEmpty()) return {};
  return Convert<std::vector<Value>>::from(realm, list.ToLocalChecked())
      .value_or(std::vector<Value>{});
}

}  // namespace

Sites::Sites(engine::Realm& realm, Log& log) : realm_{realm}, log_{log} {
  realm.isolate()->AddGCEpilogueCallback(forget_stacks, this, v8::kGCTypeMarkSweepCompact);
}

Sites::~Sites() { realm_.isolate()->RemoveGCEpilogueCallback(forget_stacks, this); }

// Only a full collection moves or frees code, and so gives an address another meaning.
void Sites::forget_stacks(v8::Isolate*, v8::GCType, v8::GCCallbackFlags, void* sites) {
  static_cast<Sites*>(sites)->by_stack_.clear();
}

Site Sites::here() {
  if (reading_ || realm_.stopping()) return {};
  const auto known = by_stack_.find(digest_of_stack(realm_.isolate()));
  if (known != by_stack_.end()) return known->second;
  const std::optional<Site> site = read_stack();
  if (by_stack_.size() >= kMostStacks) by_stack_.clear();
  // The digest is taken again, since reading may have caused a collection.
  if (site) by_stack_.emplace(digest_of_stack(realm_.isolate()), *site);
  return site.value_or(Site{});
}

std::optional<Site> Sites::read_stack() {
  v8::Isolate* isolate = realm_.isolate();
  if (isolate->HasPendingException()) return {};
  const v8::HandleScope scope{isolate};
  // It throws only when the stack is full.
  const v8::TryCatch ignored{isolate};
  reading_ = true;
  // This goes before the program's own `Error.prepareStackTrace`, which never hears of it.
  isolate->SetPrepareStackTraceCallback(
      [](Local<v8::Context>, Value, Local<v8::Array> frames) -> MaybeValue { return frames; });
  const auto facts = items_of(realm_, realm_.call("internal/trace/stack", "readStack"));
  isolate->SetPrepareStackTraceCallback(nullptr);
  reading_ = false;

  if (facts.size() != 2 + 3 * kFactsOfFunction) return {};
  const std::span<const Value> functions = std::span{facts}.subspan(2);
  return Site{.line = function_at(functions).place,
              .outermost = function_at(functions.subspan(kFactsOfFunction)),
              .reaction = intern(facts[0]),
              .direct = function_at(functions.subspan(2 * kFactsOfFunction)),
              .by_engine = facts[1]->IsTrue()};
}

Function Sites::function_at(std::span<const Value> facts) {
  const std::string script = Convert<std::string>::from(realm_, facts[1]).value_or("");
  if (script.empty()) return {};
  const auto number = [&](Value value) {
    return Convert<std::int32_t>::from(realm_, value).value_or(1);
  };
  return {intern(facts[0]), place(script, number(facts[2]), number(facts[3])), facts[4]->IsTrue()};
}

Function Sites::describe(Local<v8::Function> function) {
  for (Value target; (target = function->GetBoundFunction())->IsFunction();) {
    function = target.As<v8::Function>();
  }
  const std::pair key{function->ScriptId(), function->GetScriptStartPosition()};
  if (const auto known = functions_.find(key); known != functions_.end()) return known->second;

  const Value origin = function->GetScriptOrigin().ResourceName();
  const auto script = origin.IsEmpty() ? std::nullopt : Convert<std::string>::from(realm_, origin);
  Function described;
  if (script && !engine::Frame{*script}.in_builtin()) {
    const std::int32_t line = function->GetScriptLineNumber() + 1;
    const std::int32_t column = function->GetScriptColumnNumber() + 1;
    // It throws only when the stack is full.
    const v8::TryCatch ignored{realm_.isolate()};
    MaybeValue in_package =
        realm_.call(kOriginals, "inPackage",
                    {origin, engine::to_js(realm_, line), engine::to_js(realm_, column)});
    described = {intern(function->GetName()), place(*script, line, column),
                 !in_package.IsEmpty() && in_package.ToLocalChecked()->IsTrue()};
  }
  return functions_[key] = described;
}

StringId Sites::intern(Value text) {
  const std::string utf8 = Convert<std::string>::from(realm_, text).value_or("");
  const std::scoped_lock lock{log_.mutex};
  return log_.intern(utf8);
}

PlaceId Sites::place(const std::string& script, std::int32_t line, std::int32_t column) {
  const auto [entry, is_new] = places_.try_emplace({script, line, column});
  if (!is_new) return entry->second;
  const std::scoped_lock lock{log_.mutex};
  log_.places.push_back({script, line, column});
  return entry->second = static_cast<PlaceId>(log_.places.size() - 1);
}

void Sites::resolve() {
  for (const auto& [position, id] : places_) {
    const v8::HandleScope scope{realm_.isolate()};
    // The program may have broken what lib/ relies on. The place in the code that ran is true too.
    const v8::TryCatch ignored{realm_.isolate()};
    const auto& [script, line, column] = position;
    const auto original =
        items_of(realm_, realm_.call(kOriginals, "originalOf",
                                     {engine::to_js(realm_, script), engine::to_js(realm_, line),
                                      engine::to_js(realm_, column)}));
    if (original.empty()) continue;
    const std::string file = Convert<std::string>::from(realm_, original[0]).value_or(script);
    const std::scoped_lock lock{log_.mutex};
    log_.places[id] = {file, Convert<std::int32_t>::from(realm_, original[1]).value_or(line),
                       Convert<std::int32_t>::from(realm_, original[2]).value_or(column)};
    if (auto& text = log_.source_texts[file]; !text) {
      text = Convert<std::string>::from(realm_, original[3]);
    }
  }
}

}  // namespace bucle::trace
