// V8's promise hooks and the watching of native callbacks. Neither costs anything until it is set.
#include "engine/hooks.h"

#include <array>

#include "engine/binding.h"

namespace bucle::engine {
namespace {

using Hook = std::optional<Local<v8::Function>>;

struct PromiseHooks {
  std::array<v8::Global<v8::Function>, 4> functions;
  std::vector<v8::Global<v8::Context>> contexts;  // Weak.
  std::size_t prune_at = 0;
  bool silenced = false;

  void install_in(v8::Isolate* isolate, Local<v8::Context> context) const {
    context->SetPromiseHooks(functions[0].Get(isolate), functions[1].Get(isolate),
                             functions[2].Get(isolate), functions[3].Get(isolate));
  }
};

void set_promise_hooks(Realm& realm, Hook init, Hook before, Hook after, Hook settled) {
  v8::Isolate* isolate = realm.isolate();
  PromiseHooks& hooks = realm.state<PromiseHooks>();
  auto function = hooks.functions.begin();
  for (const Hook& hook : {init, before, after, settled}) {
    (function++)->Reset(isolate, hook.value_or(Local<v8::Function>{}));
  }
  // A hook throws only when the stack is full, and with no listener V8 would print that.
  if (!std::exchange(hooks.silenced, true)) {
    isolate->AddMessageListener([](Local<v8::Message>, Value) {});
  }
  hooks.install_in(isolate, realm.context());
  for (const v8::Global<v8::Context>& context : hooks.contexts) {
    if (!context.IsEmpty()) hooks.install_in(isolate, context.Get(isolate));
  }
}

struct CallbackWatcher {
  v8::Global<v8::Function> wrap;
  v8::Global<v8::Function> announce;
  std::optional<std::size_t> entries_before;  // Set while a wrapped callback is unannounced.
};

// `wrap(callback)` returns what to keep in its place, and runs none of the program's code.
// `announce(type)` follows when the binding has finished, and may run any.
void watch_callbacks(Realm& realm, Hook wrap, Hook announce) {
  CallbackWatcher& watcher = realm.state<CallbackWatcher>();
  realm.watches_callbacks = wrap && announce;
  if (!realm.watches_callbacks) return;
  watcher.wrap.Reset(realm.isolate(), *wrap);
  watcher.announce.Reset(realm.isolate(), *announce);
}

// In the next poll phase, without holding the loop and without being watched.
void call_later(Realm& realm, Local<v8::Function> function) {
  const bool watched = std::exchange(realm.watches_callbacks, false);
  realm.loop().post({Callback{realm, function}});
  realm.watches_callbacks = watched;
}

const BindingModule kHooks{
    "hooks",
    {bind<set_promise_hooks>("setPromiseHooks"), bind<watch_callbacks>("watchCallbacks"),
     bind<call_later>("callLater")}};

}  // namespace

void share_promise_hooks(Realm& realm, Local<v8::Context> context) {
  PromiseHooks& hooks = realm.state<PromiseHooks>();
  if (hooks.contexts.size() >= hooks.prune_at) {
    std::erase_if(hooks.contexts, [](const auto& each) { return each.IsEmpty(); });
    hooks.prune_at = 2 * hooks.contexts.size();
  }
  hooks.contexts.emplace_back(realm.isolate(), context).SetWeak();
  if (hooks.silenced) hooks.install_in(realm.isolate(), context);
}

Local<v8::Function> Callback::watched(Realm& realm, Local<v8::Function> function) {
  CallbackWatcher& watcher = realm.state<CallbackWatcher>();
  // It throws only when the stack is full, and the callback then goes unwatched.
  const v8::TryCatch ignored{realm.isolate()};
  Value argument = function;
  Value wrapped;
  if (!watcher.wrap.Get(realm.isolate())
           ->Call(realm.context(), argument, 1, &argument)
           .ToLocal(&wrapped)) {
    return function;
  }
  if (!watcher.entries_before) watcher.entries_before = realm.loop().registry().entries().size();
  return wrapped.As<v8::Function>();
}

void Callback::announce_watched(Realm& realm) {
  CallbackWatcher& watcher = realm.state<CallbackWatcher>();
  const auto before = std::exchange(watcher.entries_before, std::nullopt);
  if (!before || realm.isolate()->HasPendingException()) return;
  const auto& entries = realm.loop().registry().entries();
  Value type = to_js(realm, entries.size() > *before ? entries.back().type : "");
  std::ignore = watcher.announce.Get(realm.isolate())->Call(realm.context(), type, 1, &type);
}

}  // namespace bucle::engine
