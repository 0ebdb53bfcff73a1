// HDR histograms. lib/ holds each as a SharedArrayBuffer that it never reads, because structured
// clone then shares it between threads, and the last of them to let go frees it.
#include <hdr/hdr_histogram.h>

#include <mutex>

#include "engine/binding.h"
#include "node/integer.h"

namespace bucle::node {
namespace {

struct Histogram {
  // All that the buffer shows. It tells a histogram's buffer from any other.
  const Histogram* self = this;
  std::mutex mutex;
  std::unique_ptr<hdr_histogram, decltype([](hdr_histogram* counts) { hdr_close(counts); })> counts;
  std::int64_t exceeds = 0;
  std::optional<loop::Time> last_delta;

  void record(std::int64_t value) {
    if (!hdr_record_value(counts.get(), value)) ++exceeds;
  }
};

struct Holder {
  Histogram& histogram;
};

}  // namespace
}  // namespace bucle::node

template <>
struct bucle::engine::Convert<bucle::node::Holder> {
  static std::optional<node::Holder> from(Realm&, Value value) {
    if (!value->IsSharedArrayBuffer()) return {};
    const auto buffer = value.As<v8::SharedArrayBuffer>();
    auto* histogram = static_cast<node::Histogram*>(buffer->Data());
    if (buffer->ByteLength() != sizeof(void*) || histogram->self != histogram) return {};
    return node::Holder{*histogram};
  }
};

namespace bucle::node {
namespace {

using engine::bind;
using engine::Realm;

engine::Result<Value> create(Realm& realm, Integer lowest, Integer highest, std::int32_t figures) {
  hdr_histogram* counts = nullptr;
  if (hdr_init(lowest.value, highest.value, figures, &counts) != 0) {
    return engine::fail("ERR_OUT_OF_RANGE", "No histogram has this range and this many figures",
                        engine::Error::kRangeError);
  }
  auto* histogram = new Histogram;
  histogram->counts.reset(counts);
  const auto destroy = [](void* data, std::size_t, void*) { delete static_cast<Histogram*>(data); };
  return v8::SharedArrayBuffer::New(
      realm.isolate(),
      v8::SharedArrayBuffer::NewBackingStore(histogram, sizeof(void*), destroy, nullptr));
}

void record(Holder holder, Integer recorded) {
  Histogram& histogram = holder.histogram;
  const std::scoped_lock lock{histogram.mutex};
  histogram.record(recorded.value);
}

// Records the time since the last call, unless this call starts afresh.
void record_delta(Realm& realm, Holder holder, bool afresh) {
  const loop::Time now = realm.loop().clock().now();
  Histogram& histogram = holder.histogram;
  const std::scoped_lock lock{histogram.mutex};
  const std::optional<loop::Time> last = std::exchange(histogram.last_delta, now);
  if (last && !afresh) histogram.record((now - *last).count());
}

void add(Holder holder, Holder other) {
  Histogram& to = holder.histogram;
  Histogram& from = other.histogram;
  std::vector<std::pair<std::int64_t, std::int64_t>> recorded;
  std::int64_t exceeds = 0;
  {
    const std::scoped_lock lock{from.mutex};
    hdr_iter each;
    hdr_iter_recorded_init(&each, from.counts.get());
    while (hdr_iter_next(&each)) recorded.emplace_back(each.value, each.count);
    exceeds = from.exceeds;
  }
  const std::scoped_lock lock{to.mutex};
  to.exceeds += exceeds;
  for (const auto& [value, count] : recorded) {
    if (!hdr_record_values(to.counts.get(), value, count)) to.exceeds += count;
  }
}

void reset(Holder holder) {
  Histogram& histogram = holder.histogram;
  const std::scoped_lock lock{histogram.mutex};
  hdr_reset(histogram.counts.get());
  histogram.exceeds = 0;
  histogram.last_delta.reset();
}

// The mean and the deviation are numbers, and the rest BigInts.
Value read(Realm& realm, Holder holder, const std::string& figure, double percentile) {
  Histogram& histogram = holder.histogram;
  std::unique_lock lock{histogram.mutex};
  const hdr_histogram* counts = histogram.counts.get();
  if (figure == "mean" || figure == "stddev") {
    const double value = figure == "mean" ? hdr_mean(counts) : hdr_stddev(counts);
    lock.unlock();
    return to_js(realm, value);
  }
  const std::int64_t value = figure == "count"     ? counts->total_count
                             : figure == "exceeds" ? histogram.exceeds
                             : figure == "min"     ? hdr_min(counts)
                             : figure == "max"     ? hdr_max(counts)
                                                   : hdr_value_at_percentile(counts, percentile);
  lock.unlock();
  return v8::BigInt::New(realm.isolate(), value);
}

std::vector<Value> percentiles(Realm& realm, Holder holder) {
  std::vector<std::pair<double, std::int64_t>> found;
  {
    Histogram& histogram = holder.histogram;
    const std::scoped_lock lock{histogram.mutex};
    hdr_iter each;
    hdr_iter_percentile_init(&each, histogram.counts.get(), 1);
    while (hdr_iter_next(&each))
      found.emplace_back(each.specifics.percentiles.percentile, each.value);
  }
  std::vector<Value> rows;
  rows.reserve(found.size());
  for (const auto& [percentile, value] : found) {
    rows.push_back(make_array(realm, percentile, v8::BigInt::New(realm.isolate(), value)));
  }
  return rows;
}

const engine::BindingModule kHistogram{
    "histogram",
    {bind<create>("create"), bind<record>("record"), bind<record_delta>("recordDelta"),
     bind<add>("add"), bind<reset>("reset"), bind<read>("read"), bind<percentiles>("percentiles")}};

}  // namespace
}  // namespace bucle::node
