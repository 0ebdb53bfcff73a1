// The natives of lib/internal/doctor/probe.ts. They do nothing once the patient has left.
#include "doctor/patient.h"
#include "engine/binding.h"

namespace bucle::doctor {
namespace {

using engine::bind;

template <auto Method, typename... Args>
auto tell(Args... args) {
  using Answer = std::invoke_result_t<decltype(Method), Patient&, Args...>;
  Patient* patient = Patient::current();
  return patient != nullptr ? (patient->*Method)(args...) : Answer();
}

void set_loading(bool loading) { tell<&Patient::set_loading>(loading); }
bool enter_blocking_call(std::uint32_t call) { return tell<&Patient::enter_blocking_call>(call); }
void leave_blocking_call() { tell<&Patient::leave_blocking_call>(); }
void take_sample() { tell<&Patient::take_sample>(); }
loop::Cause announce_tick() { return tell<&Patient::announce_tick>(); }
void enter_tick(loop::Cause cause) { tell<&Patient::enter_tick>(cause); }
void note_queuer() { tell<&Patient::note_queuer>(); }
void begin_immediate(loop::Cause cause) { tell<&Patient::begin_immediate>(cause); }

std::uint32_t name_blocking_call(std::string api, std::string twin) {
  return tell<&Patient::name_blocking_call>(BlockingCall{std::move(api), std::move(twin)});
}

loop::Cause announce_immediate() {
  return tell<&Patient::scheduled>(loop::StepKind::kImmediate, std::string_view{"setImmediate"});
}

double ms_without_cpu() { return loop::to_ms(time_without_cpu()); }

void note_overlap(std::int32_t period, std::int32_t without_cpu) {
  tell<&Patient::note_overlap>(Duration{loop::milliseconds{period}}, loop::from_ms(without_cpu));
}

const engine::BindingModule kProbe{
    "doctor",
    {bind<set_loading>("setLoading"), bind<name_blocking_call>("nameBlockingCall"),
     bind<enter_blocking_call>("enterBlockingCall"), bind<leave_blocking_call>("leaveBlockingCall"),
     bind<announce_tick>("announceTick"), bind<enter_tick>("enterTick"),
     bind<note_queuer>("noteQueuer"), bind<announce_immediate>("announceImmediate"),
     bind<begin_immediate>("beginImmediate"), bind<take_sample>("takeSample"),
     bind<ms_without_cpu>("timeWithoutCpu"), bind<note_overlap>("noteOverlap")}};

}  // namespace
}  // namespace bucle::doctor
