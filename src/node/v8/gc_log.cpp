// A record of garbage collections, for `gc` performance entries and `v8.GCProfiler`.
#include "engine/binding.h"
#include "loop/inbox.h"
#include "node/v8/measurements.h"

namespace bucle::node {
namespace {

using engine::bind;
using engine::Realm;

class GcLog final : public engine::Resource {
 public:
  // Without a listener it notes the heap's statistics as well.
  GcLog(Realm& realm, std::optional<engine::Callback> listener)
      : realm_{realm}, listener_{std::move(listener)} {
    realm.isolate()->AddGCPrologueCallback(before, this);
    realm.isolate()->AddGCEpilogueCallback(after, this);
    pin();
  }

  ~GcLog() override { stop(); }

  void stop() {
    if (!inbox_) return;
    realm_.isolate()->RemoveGCPrologueCallback(before, this);
    realm_.isolate()->RemoveGCEpilogueCallback(after, this);
    inbox_.reset();
  }

  std::vector<Value> take() {
    std::vector<Value> rows;
    // Making the rows may add a collection.
    for (const Collection& each : std::exchange(done_, {})) {
      rows.push_back(make_array(realm_, each.type, each.flags, loop::to_ms(each.began),
                                loop::to_ms(each.ended - each.began), each.before, each.after));
    }
    return rows;
  }

 private:
  struct Collection {
    int type = 0;
    int flags = 0;
    loop::Time began{};
    loop::Time ended{};
    std::string before;
    std::string after;
  };

  std::string statistics() {
    if (listener_) return {};
    return "[" + measure(realm_, "heapStatistics", 0) + "," + measure(realm_, "heapSpaces", 0) +
           "]";
  }

  // One collection may run inside another, such as the marking that a scavenge starts.
  static void before(v8::Isolate*, v8::GCType type, v8::GCCallbackFlags, void* self) {
    GcLog& log = *static_cast<GcLog*>(self);
    log.open_.push_back(
        {.type = type, .began = log.realm_.loop().clock().now(), .before = log.statistics()});
  }

  static void after(v8::Isolate*, v8::GCType, v8::GCCallbackFlags flags, void* self) {
    GcLog& log = *static_cast<GcLog*>(self);
    if (log.open_.empty()) return;
    Collection& collection = log.done_.emplace_back(std::move(log.open_.back()));
    log.open_.pop_back();
    collection.flags = flags;
    collection.ended = log.realm_.loop().clock().now();
    collection.after = log.statistics();
    if (log.listener_ && log.done_.size() == 1) log.inbox_->post([&log] { (*log.listener_)(); });
  }

  Realm& realm_;
  std::optional<engine::Callback> listener_;
  std::optional<loop::Inbox> inbox_{std::in_place, realm_.loop(), loop::kNoCause};
  std::vector<Collection> open_;
  std::vector<Collection> done_;
};

std::unique_ptr<GcLog> start(Realm& realm, std::optional<engine::Callback> listener) {
  return std::make_unique<GcLog>(realm, std::move(listener));
}

std::vector<Value> take(GcLog& log) { return log.take(); }

void stop(GcLog& log) {
  log.stop();
  log.unpin();
}

const engine::BindingModule kGcLog{"gcLog",
                                   {bind<start>("start"), bind<take>("take"), bind<stop>("stop")}};

}  // namespace
}  // namespace bucle::node
