#include "node/fs/work.h"

namespace bucle::node::fs {
namespace {

struct Request {
  engine::Realm& realm;
  std::unique_ptr<Work> work;
  engine::Callback done;
  bool finished = false;
};

void submit(std::unique_ptr<Request> owned) {
  Request& request = *owned;
  // A search must be able to put other steps in between. Otherwise they may as well be one job.
  const bool all_steps = request.realm.loop().schedule() == nullptr;
  request.realm.port().submit({
      .label = request.work->label(all_steps),
      .work =
          [&request, all_steps] {
            do {
              request.finished = request.work->step();
            } while (all_steps && !request.finished);
          },
      .done =
          [owned = std::move(owned)]() mutable {
            if (!owned->finished) return submit(std::move(owned));
            const v8::HandleScope scope{owned->realm.isolate()};
            owned->done(owned->work->result(owned->realm));
          },
  });
}

}  // namespace

Value perform(engine::Realm& realm, std::unique_ptr<Work> work,
              std::optional<engine::Callback> done) {
  if (done) {
    submit(std::make_unique<Request>(realm, std::move(work), *std::move(done)));
    return v8::Undefined(realm.isolate());
  }
  while (!work->step()) {
  }
  return work->result(realm);
}

}  // namespace bucle::node::fs
