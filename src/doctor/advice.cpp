#include "doctor/advice.h"

#include <cstdio>
#include <utility>

#include "engine/wording.h"
#include "io/thread_pool.h"

namespace bucle::doctor {
namespace {

std::string held_the_loop(const Finding& finding) {
  const std::string held = " held the loop for " + in_words(finding.duration);
  if (finding.unfinished) return held + ", and had not finished when the run was stopped.";
  if (finding.count == 1) return held + '.';
  return held + ", the worst of " + std::to_string(finding.count) + " times.";
}

std::string function_of(const Finding& finding, const std::string& otherwise) {
  const std::string& name = finding.place().function;
  return name.empty() ? otherwise : name + "()";
}

std::string how_to_release(const std::string& api) {
  if (api == "setInterval") return "Call clearInterval";
  if (api == "setTimeout") return "Call clearTimeout";
  if (api == "Worker") return "Terminate the worker";
  return api.starts_with("child") ? "End the child" : "Close it";
}

}  // namespace

std::string_view name_of(Kind kind) {
  constexpr std::string_view kNames[] = {"long-task", "blocking-call", "starvation", "pool-queue",
                                         "overlap",   "keep-alive",    "unsettled"};
  return kNames[std::to_underlying(kind)];
}

std::string in_words(loop::Duration duration) {
  const double ms = loop::to_ms(duration);
  char text[32];
  if (ms >= 1000) {
    std::snprintf(text, sizeof text, "%.1f s", ms / 1000);
  } else {
    std::snprintf(text, sizeof text, "%.*f ms", ms < 10 && ms > 0 ? 1 : 0, ms);
  }
  return text;
}

std::string message_of(const Finding& finding) {
  switch (finding.kind) {
    case Kind::kLongTask:
      return "One callback" + held_the_loop(finding);
    case Kind::kBlockingCall:
      return finding.api + held_the_loop(finding);
    case Kind::kStarvation:
      return "Ticks or microtasks that keep queueing more" + held_the_loop(finding);
    case Kind::kPoolQueue:
      return engine::count_of(finding.count, finding.api + " job") + " waited up to " +
             in_words(finding.duration) + " for a thread of the pool, which has " +
             std::to_string(io::ThreadPool::configured_size()) + '.';
    case Kind::kOverlap:
      return "The callback of this " + in_words(finding.duration) + " interval started " +
             engine::count_of(finding.count, "time") + " before its last call had settled.";
    case Kind::kKeepAlive:
      return "This " + finding.api + " still held the loop when the run was stopped.";
    case Kind::kUnsettled:
      return "The loop ended while " + function_of(finding, "this code") +
             " was still waiting here, so the rest of it never ran.";
  }
  std::unreachable();
}

std::string advice_for(const Finding& finding) {
  const bool in_page = finding.in_page;
  const std::string yield =
      in_page ? "await scheduler.yield()" : "await setImmediate() of node:timers/promises";
  switch (finding.kind) {
    case Kind::kLongTask:
      if (finding.thread.starts_with("worker")) {
        return "This worker handles no message or timer meanwhile. If it must, cut the work into "
               "pieces and " +
               yield + " between them.";
      }
      return "Do less here, move the work to a Worker, or cut it into pieces and " + yield +
             " between them.";
    case Kind::kBlockingCall:
      return "Use " + finding.twin + ", which lets the loop go on meanwhile.";
    case Kind::kStarvation:
      return "Timers and I/O run only once these queues are empty. To let them in, " + yield +
             " now and then.";
    case Kind::kPoolQueue:
      return "Files, dns.lookup, crypto and zlib share these threads. Start fewer slow jobs at a "
             "time, or raise UV_THREADPOOL_SIZE.";
    case Kind::kOverlap:
      return "setInterval does not wait for a promise. Start the next round with setTimeout when "
             "this one has finished.";
    case Kind::kKeepAlive:
      return how_to_release(finding.api) + " when its work is done" +
             (in_page ? "." : ", or call unref() if the program should not wait for it.");
    case Kind::kUnsettled:
      return "Nothing was left that could settle the promise. Look for an event that came before "
             "its listener, or a path that neither resolves nor rejects.";
  }
  std::unreachable();
}

}  // namespace bucle::doctor
