#include "engine/pending_awaits.h"

#include <v8-promise.h>

#include <algorithm>
#include <set>

#include "engine/binding.h"

namespace bucle::engine {
namespace {

constexpr std::string_view kTracker = "internal/engine/pending-awaits";

struct Call {
  Frame frame;
  std::string function_id;  // The same for every frame of one function.
  std::string awaited_id;   // That of the async function whose result it awaits, if known.
};

bool is_pending_promise(Value value) {
  return value->IsPromise() && value.As<v8::Promise>()->State() == v8::Promise::kPending;
}

const BindingModule kAwaits{"awaits", {bind<is_pending_promise>("isPending")}};

}  // namespace

template <>
struct Convert<Call> {
  static std::optional<Call> from(Realm& realm, Value value) {
    const auto parts = Convert<std::vector<std::string>>::from(realm, value);
    if (!parts || parts->size() != 6) return {};
    const std::vector<std::string>& text = *parts;
    const auto number = [](const std::string& digits) {
      return static_cast<int>(std::strtol(digits.c_str(), nullptr, 10));
    };
    return Call{{text[0], number(text[1]), number(text[2]), text[3]}, text[4], text[5]};
  }
};

namespace {

using Calls = std::vector<Call>;

// The stacks of the user's own awaits, cut down to the user's frames.
std::vector<Calls> read_stacks(Realm& realm) {
  const v8::HandleScope scope{realm.isolate()};
  const v8::TryCatch ignored{realm.isolate()};
  Value answer;
  if (!realm.call(kTracker, "stacksOfPendingAwaits").ToLocal(&answer)) return {};
  auto stacks = Convert<std::vector<Calls>>::from(realm, answer).value_or(std::vector<Calls>{});
  for (Calls& calls : stacks) {
    for (Call& call : calls) call.frame = original_frame(&realm, call.frame);
    if (!calls.empty() && !calls.front().frame.is_users()) calls.clear();
    std::erase_if(calls, [](const Call& call) { return !call.frame.is_users(); });
  }
  std::erase_if(stacks, [](const Calls& calls) { return calls.empty(); });
  return stacks;
}

}  // namespace

void track_awaits(Realm& realm) {
  const v8::HandleScope scope{realm.isolate()};
  realm.call(kTracker, "trackAwaits");
}

std::vector<Frames> pending_awaits(Realm& realm) {
  const std::vector<Calls> stacks = read_stacks(realm);
  std::set<std::string> waiters;
  std::set<std::string> callers;
  for (const Calls& calls : stacks) {
    waiters.insert(calls.front().function_id);
    for (const Call& call : calls) {
      if (call.function_id != calls.front().function_id) callers.insert(call.function_id);
    }
  }
  const auto waits_for_another = [&](const Calls& calls) {
    return callers.contains(calls.front().function_id) ||
           waiters.contains(calls.front().awaited_id);
  };
  const bool is_cycle = std::ranges::all_of(stacks, waits_for_another);

  std::vector<Frames> awaits;
  std::set<std::pair<std::string, int>> lines;
  for (const Calls& calls : stacks) {
    const Frame& await = calls.front().frame;
    if (waits_for_another(calls) && !is_cycle) continue;
    if (!lines.emplace(await.script, await.line).second) continue;
    Frames& frames = awaits.emplace_back();
    for (const Call& call : calls) frames.push_back(call.frame);
  }
  return awaits;
}

}  // namespace bucle::engine
