#include "engine/platform.h"

#include <libplatform/libplatform.h>
#include <malloc.h>
#include <sys/sysinfo.h>
#include <v8-initialization.h>
#include <v8-platform.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "engine/heap_pages.h"
#include "engine/realm.h"

namespace bucle::engine {
namespace {

// Turns V8's foreground tasks into completions. They never hold the loop.
class ForegroundRunner final : public v8::TaskRunner {
 public:
  ForegroundRunner(v8::Isolate* isolate, loop::Loop& loop, io::Port& port)
      : isolate_{isolate},
        loop_{loop},
        mailbox_{port.mailbox()},
        in_virtual_time_{port.in_virtual_time() != nullptr} {}

  bool IdleTasksEnabled() override { return false; }
  // A step never runs inside another, which is all that "non-nestable" asks.
  bool NonNestableTasksEnabled() const override { return true; }
  bool NonNestableDelayedTasksEnabled() const override { return true; }

 private:
  using Task = std::unique_ptr<v8::Task>;

  void PostTaskImpl(Task task, const v8::SourceLocation& from) override {
    post(std::move(task), 0, from);
  }
  void PostNonNestableTaskImpl(Task task, const v8::SourceLocation& from) override {
    post(std::move(task), 0, from);
  }
  void PostDelayedTaskImpl(Task task, double seconds, const v8::SourceLocation& from) override {
    post(std::move(task), seconds, from);
  }
  void PostNonNestableDelayedTaskImpl(Task task, double seconds,
                                      const v8::SourceLocation& from) override {
    post(std::move(task), seconds, from);
  }

  // The collector's tasks only bring its work forward, and come at moments that no seed fixes.
  static bool is_housekeeping(const v8::SourceLocation& from) {
    const std::string_view file = from.FileName() != nullptr ? from.FileName() : "";
    const std::string_view function = from.Function() != nullptr ? from.Function() : "";
    return file.contains("/heap/") && !function.contains("FinalizationRegistry");
  }

  void post(Task task, double seconds, const v8::SourceLocation& from) {
    if (in_virtual_time_ && is_housekeeping(from)) return;
    loop::Completion completion{[isolate = isolate_, task = std::move(task)] {
      const v8::HandleScope scope{isolate};
      task->Run();
    }};
    mailbox_->send([&loop = loop_, seconds, completion = std::move(completion)]() mutable {
      if (seconds <= 0) return loop.post(std::move(completion));
      loop.set_alarm(loop.clock().now() + loop::from_ms(seconds * 1000), std::move(completion));
    });
  }

  v8::Isolate* isolate_;
  loop::Loop& loop_;
  std::shared_ptr<io::Mailbox> mailbox_;
  bool in_virtual_time_;
};

// V8's default platform, but with the loop's calendar and the loop's task queue.
class Platform final : public v8::Platform {
 public:
  explicit Platform(Threads threads) : threads_{threads} {}

  void connect(v8::Isolate* isolate, std::shared_ptr<v8::TaskRunner> runner) {
    const std::scoped_lock lock{mutex_};
    runners_[isolate] = std::move(runner);
  }

  void disconnect(v8::Isolate* isolate) {
    const std::scoped_lock lock{mutex_};
    runners_.erase(isolate);
  }

  std::shared_ptr<v8::TaskRunner> GetForegroundTaskRunner(v8::Isolate* isolate,
                                                          v8::TaskPriority) override {
    const std::scoped_lock lock{mutex_};
    const auto found = runners_.find(isolate);
    return found != runners_.end() ? found->second : inner_->GetForegroundTaskRunner(isolate);
  }

  // `Date` and `Temporal` ask these two. V8's own housekeeping asks the real clocks below.
  std::int64_t CurrentClockTimeMilliseconds() override { return loop::whole_ms(calendar()); }
  double CurrentClockTimeMillisecondsHighResolution() override { return loop::to_ms(calendar()); }
  double CurrentClockTimeMillis() override { return SystemClockTimeMillis(); }
  double MonotonicallyIncreasingTime() override { return inner_->MonotonicallyIncreasingTime(); }

  v8::PageAllocator* GetPageAllocator() override { return &pages_; }
  int NumberOfWorkerThreads() override { return background_threads_; }
  v8::TracingController* GetTracingController() override { return inner_->GetTracingController(); }

 private:
  // A short run never needs the threads.
  v8::Platform& background() {
    std::call_once(background_started_,
                   [this] { background_ = v8::platform::NewDefaultPlatform(background_threads_); });
    return *background_;
  }

  static loop::Duration calendar() {
    Realm* realm = Realm::current();
    return realm != nullptr ? realm->loop().clock().read_calendar()
                            : std::chrono::system_clock::now().time_since_epoch();
  }

  std::unique_ptr<v8::JobHandle> CreateJobImpl(v8::TaskPriority priority,
                                               std::unique_ptr<v8::JobTask> job,
                                               const v8::SourceLocation&) override {
    return v8::platform::NewDefaultJobHandle(this, priority, std::move(job), background_threads_);
  }
  void PostTaskOnWorkerThreadImpl(v8::TaskPriority priority, std::unique_ptr<v8::Task> task,
                                  const v8::SourceLocation& location) override {
    if (threads_ == Threads::kBackground) {
      background().PostTaskOnWorkerThread(priority, std::move(task), location);
    } else if (Realm* realm = Realm::current()) {
      GetForegroundTaskRunner(realm->isolate(), priority)->PostTask(std::move(task), location);
    }
  }
  void PostDelayedTaskOnWorkerThreadImpl(v8::TaskPriority priority, std::unique_ptr<v8::Task> task,
                                         double seconds,
                                         const v8::SourceLocation& location) override {
    if (threads_ == Threads::kNone) return;  // They only give unused memory back.
    background().PostDelayedTaskOnWorkerThread(priority, std::move(task), seconds, location);
  }

  Threads threads_;
  int background_threads_ = threads_ == Threads::kNone ? 1 : std::clamp(get_nprocs(), 2, 4);
  std::once_flag background_started_;
  std::unique_ptr<v8::Platform> background_;
  std::unique_ptr<v8::Platform> inner_ = v8::platform::NewSingleThreadedDefaultPlatform();
  HeapPages pages_{*inner_->GetPageAllocator(), [this](std::unique_ptr<v8::Task> task) {
                     if (threads_ == Threads::kNone) return;
                     background().PostTaskOnWorkerThread(v8::TaskPriority::kUserBlocking,
                                                         std::move(task));
                   }};
  std::mutex mutex_;
  std::map<v8::Isolate*, std::shared_ptr<v8::TaskRunner>> runners_;
};

Platform* platform = nullptr;  // Never destroyed: its threads run until the process ends.

}  // namespace

void start_engine(const std::vector<std::string>& flags, Threads threads) {
  // Buffers are freed in batches, and by default the heap would shrink after each and fault back
  // in.
  mallopt(M_MMAP_THRESHOLD, 1 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  // Unfrozen flags let `v8.setFlagsFromString` work, where V8 would otherwise end the process.
  v8::V8::SetFlagsFromString("--no-freeze-flags-after-init");
  // A task that starts a minor collection early would be a step that no program can predict.
  v8::V8::SetFlagsFromString("--no-minor-gc-task");
  if (threads == Threads::kNone) {
    // Not --single-threaded, under which V8 would reject the code caches.
    v8::V8::SetFlagsFromString(
        "--single-threaded-gc --no-concurrent-recompilation --no-concurrent-sparkplug");
  }
  for (const std::string& flag : flags) v8::V8::SetFlagsFromString(flag.c_str());
  platform = new Platform{threads};
  v8::V8::InitializePlatform(platform);
  v8::V8::Initialize();
}

void connect_isolate(v8::Isolate* isolate, loop::Loop& loop, io::Port& port) {
  platform->connect(isolate, std::make_shared<ForegroundRunner>(isolate, loop, port));
}

void disconnect_isolate(v8::Isolate* isolate) { platform->disconnect(isolate); }

}  // namespace bucle::engine
