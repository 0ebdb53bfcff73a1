#include "doctor/doctor.h"

#include <unistd.h>

#include <algorithm>
#include <list>
#include <thread>

#include "doctor/patient.h"
#include "doctor/pool_watch.h"
#include "engine/output.h"
#include "io/descriptors.h"
#include "trace/interruption.h"
#include "web/host.h"

namespace bucle::doctor {
namespace {

constexpr Duration kBetweenChecks = loop::milliseconds{4};
constexpr std::size_t kMostSummaries = 16;

class Doctor final : public engine::Tool {
 public:
  explicit Doctor(bool json)
      : json_{json}, output_{json ? io::reserve_standard_output() : STDOUT_FILENO} {}

  void attach(engine::Realm& realm, std::string_view name) override {
    auto patient = std::make_unique<Patient>(realm, name);
    const std::scoped_lock lock{mutex_};
    patients_.push_back(std::move(patient));
    if (name != "main") return;
    main_ = &realm;
    std::thread{[this] { make_rounds(); }}.detach();
  }

  void detach(engine::Realm& realm) override {
    std::unique_lock lock{mutex_};
    const auto entry = std::ranges::find(patients_, Patient::current(), &Entry::get);
    const Entry patient = std::move(*entry);
    patients_.erase(entry);
    const bool stopped = end() != Report::End::kExited || trace::Interruption::is_at_limit(realm);
    const bool with_page = web::is_wanted(realm.session().launch) && main_->stopping();
    ++discharging_;
    lock.unlock();
    Patient::Outcome outcome = patient->discharge(stopped, with_page);
    lock.lock();
    --discharging_;
    take(std::move(outcome));
  }

  int finish(int exit_code) {
    if (main_ == nullptr) return exit_code;
    // Held until the process ends, so that there is only one report.
    mutex_.lock();
    return print_report();
  }

  // Reports on a program that cannot be stopped, unless its threads are already ending.
  void give_up() {
    const std::scoped_lock lock{mutex_};
    if (discharging_ > 0 || patients_.empty()) return;
    for (const Entry& patient : patients_) take(patient->give_up());
    const int exit_code = print_report();
    io::restore_descriptors();
    std::_Exit(exit_code);
  }

 private:
  using Entry = std::unique_ptr<Patient>;

  Report::End end() const {
    if (trace::Interruption::is_at_limit(*main_)) return Report::End::kAtLimit;
    return trace::Interruption::signal() != 0 ? Report::End::kInterrupted : Report::End::kExited;
  }

  // The sampler's thread.
  void make_rounds() {
    for (;; std::this_thread::sleep_for(kBetweenChecks)) {
      const std::scoped_lock lock{mutex_};
      for (const Entry& patient : patients_) patient->check();
      pool_.check([this](const void* port, loop::Cause cause, Duration waited, bool is_new) {
        for (const Entry& patient : patients_) {
          if (patient->submitted_through(port)) patient->note_queued_job(cause, waited, is_new);
        }
      });
    }
  }

  void take(Patient::Outcome outcome) {
    const std::string& thread = outcome.summary.thread;
    const auto add = [&](std::vector<Finding>& found, std::vector<Finding>& all) {
      for (Finding& finding : found) {
        finding.thread = thread;
        finding.in_page = outcome.is_page;
        merge_into(all, std::move(finding));
      }
    };
    add(outcome.findings, report_.findings);
    add(outcome.handles, report_.handles);
    stalled_ |= outcome.stalled && end() != Report::End::kExited;
    serving_ |= outcome.serving && !outcome.handles.empty();
    std::vector<Summary>& threads = report_.threads;
    if (thread == "main") {
      threads.insert(threads.begin(), std::move(outcome.summary));
    } else if (threads.size() < kMostSummaries) {
      threads.push_back(std::move(outcome.summary));
    }
  }

  // A `Worker` holds the main loop because something holds its own. The finding is that thing,
  // unless the worker only waits for messages.
  void blame_handles() {
    std::vector<Finding>& handles = report_.handles;
    const auto is_worker = [](const Finding& handle) { return handle.api == "Worker"; };
    const auto in_worker = [](const Finding& handle) {
      return handle.thread != "main" && !handle.in_page;
    };
    const bool workers_hold = std::ranges::any_of(handles, is_worker);
    std::erase_if(handles, [&](const Finding& handle) {
      return in_worker(handle) && (!workers_hold || handle.api == "MessagePort");
    });
    if (std::ranges::any_of(handles, in_worker)) std::erase_if(handles, is_worker);
    for (Finding& handle : std::exchange(handles, {})) {
      report_.findings.push_back(std::move(handle));
    }
  }

  int print_report() {
    report_.end = end();
    report_.exit_code = report_.end == Report::End::kExited ? main_->stop_code() : 0;
    if (!stalled_ && !serving_) blame_handles();
    std::ranges::stable_sort(report_.findings, [](const Finding& left, const Finding& right) {
      return std::tie(left.kind, right.duration) < std::tie(right.kind, left.duration);
    });
    engine::write_fully(output_, json_ ? report_.json() : report_.text());
    return report_.findings.empty() ? report_.exit_code : 1;
  }

  bool json_;
  int output_;
  std::mutex mutex_;
  engine::Realm* main_ = nullptr;
  std::list<Entry> patients_;
  std::size_t discharging_ = 0;
  PoolWatch pool_;
  Report report_;
  bool stalled_ = false;
  bool serving_ = false;
};

}  // namespace

int examine(const engine::Launch& launch, const trace::Runner& run) {
  // Never freed: the sampler's thread runs until the process ends.
  static auto* const doctor = new Doctor{launch.option("--json").has_value()};
  static auto* const interruption = new trace::Interruption{[](int) { doctor->give_up(); }};
  return doctor->finish(run({doctor, interruption}));
}

}  // namespace bucle::doctor
