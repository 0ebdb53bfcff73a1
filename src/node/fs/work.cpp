#include "node/fs/work.h"

#include "node/fs/file_times.h"

namespace bucle::node::fs {
namespace {

std::optional<loop::Duration> virtual_calendar(engine::Realm& realm) {
  if (realm.port().in_virtual_time() == nullptr) return {};
  return realm.loop().clock().origin() + realm.loop().clock().now();
}

}  // namespace

void Work::submit(engine::Realm& realm, std::unique_ptr<Work> owned) {
  Work& work = *owned;
  // A search must be able to put other steps in between. Otherwise they may as well be one job.
  const bool all_steps = realm.loop().schedule() == nullptr;
  realm.port().submit({
      .label = work.label(all_steps),
      .work =
          [&realm, &work, all_steps, submitted = virtual_calendar(realm)] {
            // Only a search's loop stands still while a job runs, so that its clock can be read.
            virtual_present = all_steps ? submitted : virtual_calendar(realm);
            do {
              work.finished_ = work.step();
            } while (all_steps && !work.finished_);
          },
      .done =
          [&realm, owned = std::move(owned)]() mutable {
            if (!owned->finished_) return submit(realm, std::move(owned));
            const v8::HandleScope scope{realm.isolate()};
            owned->done_(owned->result(realm));
          },
  });
}

Value Work::perform(engine::Realm& realm, std::unique_ptr<Work> work,
                    std::optional<engine::Callback> done) {
  if (done) {
    work->done_ = *std::move(done);
    submit(realm, std::move(work));
    return v8::Undefined(realm.isolate());
  }
  virtual_present = virtual_calendar(realm);
  while (!work->step()) {
  }
  return work->result(realm);
}

}  // namespace bucle::node::fs
