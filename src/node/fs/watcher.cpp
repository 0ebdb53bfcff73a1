// Changes to one file or to the entries of one folder.
#include <uv.h>

#include "engine/binding.h"
#include "io/system_port.h"
#include "loop/inbox.h"
#include "node/fs/values.h"

namespace bucle::node::fs {
namespace {

class Watcher final : public engine::Resource {
 public:
  Watcher(engine::Realm& realm, engine::Callback on_event, bool raw)
      : realm_{realm}, on_event_{std::move(on_event)}, raw_{raw} {}
  ~Watcher() override { close_handle(); }

  int start(const Path& path) {
    handle_ = new uv_fs_event_t{};
    uv_fs_event_init(realm_.port().system().poller(), handle_);
    handle_->data = this;
    const int status = uv_fs_event_start(handle_, record, path.c_str(), 0);
    if (status < 0) {
      close_handle();
      on_event_ = {};
      return status;
    }
    const loop::Cause cause = realm_.loop().announce(loop::StepKind::kIo, "fs.watch");
    keep_alive_ = {realm_.loop().registry(), "FSEventWrap", cause};
    inbox_.emplace(realm_.loop(), cause);
    pin();
    return 0;
  }

  void stop() {
    if (handle_ == nullptr) return;
    close_handle();
    keep_alive_.release();
    inbox_.reset();
    // The callback refers to this watcher's handle, which could otherwise never be collected.
    on_event_ = {};
    unpin();
  }

  void set_referenced(bool referenced) {
    if (keep_alive_) keep_alive_.set_referenced(referenced);
  }

 private:
  static void record(uv_fs_event_t* handle, const char* name, int events, int status) {
    auto& self = *static_cast<Watcher*>(handle->data);
    self.inbox_->post([&self, status, renamed = (events & UV_RENAME) != 0,
                       name = Name{name == nullptr ? "" : name, self.raw_}] {
      self.on_event_(status, renamed, name);
    });
  }

  void close_handle() {
    if (handle_ == nullptr) return;
    uv_close(reinterpret_cast<uv_handle_t*>(std::exchange(handle_, nullptr)),
             [](uv_handle_t* closed) { delete reinterpret_cast<uv_fs_event_t*>(closed); });
  }

  engine::Realm& realm_;
  engine::Callback on_event_;
  bool raw_;
  uv_fs_event_t* handle_ = nullptr;
  loop::KeepAlive keep_alive_;
  std::optional<loop::Inbox> inbox_;
};

// The watcher, or a negative errno.
Value watch(engine::Realm& realm, Path path, bool raw, engine::Callback on_event) {
  auto owned = std::make_unique<Watcher>(realm, std::move(on_event), raw);
  Watcher& watcher = *owned;
  const Value handle = engine::to_js(realm, std::move(owned));
  const int status = watcher.start(path);
  return status < 0 ? engine::to_js(realm, status) : handle;
}

void stop(Watcher& watcher) { watcher.stop(); }

void set_referenced(Watcher& watcher, bool referenced) { watcher.set_referenced(referenced); }

const engine::BindingModule kWatcher{"fs/watcher",
                                     {
                                         engine::bind<watch>("watch"),
                                         engine::bind<stop>("stop"),
                                         engine::bind<set_referenced>("setReferenced"),
                                     }};

}  // namespace
}  // namespace bucle::node::fs
