// The `timeout` of `vm`. It counts real time, since a runaway script never reads the loop's clock.
#include <uv.h>

#include <algorithm>

#include "engine/binding.h"

namespace bucle::node {
namespace {

using engine::Realm;

// Interrupts the isolate unless it is dismissed in time.
class Watchdog {
 public:
  Watchdog(v8::Isolate* isolate, std::uint32_t ms)
      : isolate_{isolate}, deadline_{uv_hrtime() + (std::uint64_t{ms} * 1'000'000)} {
    uv_mutex_init(&mutex_);
    uv_cond_init(&dismissal_);
    watching_ = uv_thread_create(
                    &thread_, [](void* self) { static_cast<Watchdog*>(self)->watch(); }, this) == 0;
  }
  ~Watchdog() {
    uv_cond_destroy(&dismissal_);
    uv_mutex_destroy(&mutex_);
  }
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;

  bool watching() const { return watching_; }
  bool fired() const { return fired_; }

  void dismiss() {
    uv_mutex_lock(&mutex_);
    dismissed_ = true;
    uv_cond_signal(&dismissal_);
    uv_mutex_unlock(&mutex_);
    uv_thread_join(&thread_);
  }

 private:
  void watch() {
    uv_mutex_lock(&mutex_);
    for (std::uint64_t now = uv_hrtime(); !dismissed_ && now < deadline_; now = uv_hrtime()) {
      std::ignore = uv_cond_timedwait(&dismissal_, &mutex_, deadline_ - now);
    }
    fired_ = !dismissed_;
    if (fired_) isolate_->TerminateExecution();
    uv_mutex_unlock(&mutex_);
  }

  v8::Isolate* isolate_;
  std::uint64_t deadline_;
  uv_mutex_t mutex_{};
  uv_cond_t dismissal_{};
  uv_thread_t thread_{};
  bool watching_ = false;
  bool dismissed_ = false;
  std::atomic<bool> fired_ = false;
};

// Those of the calls under way, outermost first.
struct Watchdogs {
  std::vector<const Watchdog*> nested;
};

engine::Result<MaybeValue> run_within(Realm& realm, std::uint32_t ms, Local<v8::Function> work) {
  v8::Isolate* isolate = realm.isolate();
  Watchdog watchdog{isolate, ms};
  if (!watchdog.watching()) return engine::fail("EAGAIN", "No thread is free to time the script");
  std::vector<const Watchdog*>& nested = realm.state<Watchdogs>().nested;
  nested.push_back(&watchdog);
  const MaybeValue result = work->Call(realm.context(), work, 0, nullptr);
  nested.pop_back();
  watchdog.dismiss();
  if (!watchdog.fired()) return result;

  // The isolate has one flag, so this also cancels a stop or an outer timeout, which must go on.
  isolate->CancelTerminateExecution();
  if (realm.stopping() || std::ranges::any_of(nested, &Watchdog::fired))
    isolate->TerminateExecution();
  return engine::fail("ERR_SCRIPT_EXECUTION_TIMEOUT",
                      "Script execution timed out after " + std::to_string(ms) + "ms");
}

const engine::BindingModule kTimeout{"vmTimeout", {engine::bind<run_within>("runWithin")}};

}  // namespace
}  // namespace bucle::node
