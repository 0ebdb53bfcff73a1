// The microtask queue and promise rejections, for both hosts.
#include <v8-promise.h>

#include "engine/binding.h"
#include "engine/output.h"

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
  const Local<v8::Function> listener = realm.state<RejectionListener>().function.Get(isolate);
  if (listener->Call(realm.context(), listener, std::size(args), args).IsEmpty() && !handled &&
      !ignored.HasTerminated()) {
    write_fully(2,
                "Exception in PromiseRejectCallback: the stack is full, so a rejection may go "
                "unreported\n");
  }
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
