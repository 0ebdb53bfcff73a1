// The microtask queue and promise rejections, for both hosts.
#include <v8-promise.h>

#include "engine/binding.h"

namespace bucle::engine {
namespace {

struct RejectionListener {
  v8::Global<v8::Function> function;
};

void on_rejection(v8::PromiseRejectMessage message) {
  const v8::PromiseRejectEvent event = message.GetEvent();
  const bool handled = event == v8::kPromiseHandlerAddedAfterReject;
  if (!handled && event != v8::kPromiseRejectWithNoHandler) return;
  Realm& realm = *Realm::current();
  v8::Isolate* isolate = realm.isolate();
  if (realm.stopping()) return;
  Value args[] = {message.GetPromise(), to_js(realm, handled),
                  handled ? Value{v8::Undefined(isolate)} : message.GetValue()};
  // V8 allows no exception here. The listener throws only when the stack is already full.
  const v8::TryCatch ignored{isolate};
  std::ignore = realm.state<RejectionListener>().function.Get(isolate)->Call(
      realm.context(), v8::Undefined(isolate), std::size(args), args);
}

// `listener(promise, handled, reason)` hears of a rejection with no handler, and of a late one.
void track_rejections(Realm& realm, Local<v8::Function> listener) {
  realm.state<RejectionListener>().function.Reset(realm.isolate(), listener);
  realm.isolate()->SetPromiseRejectCallback(on_rejection);
}

void run_microtasks(Realm& realm) { realm.isolate()->PerformMicrotaskCheckpoint(); }

const BindingModule kPromises{
    "promises", {bind<track_rejections>("trackRejections"), bind<run_microtasks>("runMicrotasks")}};

}  // namespace
}  // namespace bucle::engine
