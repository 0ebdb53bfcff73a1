#include "engine/realm.h"

#include <uv.h>
#include <v8-profiler.h>

#include <cstdio>

#include "engine/binding.h"
#include "engine/builtins.h"
#include "engine/platform.h"
#include "engine/resource.h"
#include "io/virtual/virtual_port.h"

namespace bucle::engine {
namespace {

std::shared_ptr<v8::ArrayBuffer::Allocator> buffer_allocator() {
  static const auto* const allocator = new std::shared_ptr<v8::ArrayBuffer::Allocator>{
      v8::ArrayBuffer::Allocator::NewDefaultAllocator()};
  return *allocator;
}

}  // namespace

v8::ResourceConstraints Realm::default_constraints() {
  static const std::uint64_t memory = [] {
    const std::uint64_t allowed = uv_get_constrained_memory();
    return allowed == 0 ? uv_get_total_memory() : std::min(allowed, uv_get_total_memory());
  }();
  v8::ResourceConstraints constraints;
  constraints.ConfigureDefaults(memory, 0);
  // V8 counts three semi-spaces here. It would let each reach 32 MB, which is no quicker than 16
  // and only holds more garbage.
  constexpr std::size_t kMostYoung = 3 * (16UZ << 20);
  constraints.set_max_young_generation_size_in_bytes(
      std::min(constraints.max_young_generation_size_in_bytes(), kMostYoung));
  return constraints;
}

Realm::Realm(const Image& image, Session& session, loop::Loop& loop, io::Port& port,
             const v8::ResourceConstraints& constraints, v8::Isolate* isolate)
    : image_{image},
      session_{session},
      loop_{loop},
      port_{port},
      mailbox_{port.mailbox()},
      owns_isolate_{isolate == nullptr},
      isolate_{owns_isolate_ ? v8::Isolate::Allocate() : isolate} {
  port.attach(loop);
  milestones_.begun = loop.clock().now();
  const std::string_view snapshot = image.find("snapshot");
  if (owns_isolate_) {
    snapshot_ = {snapshot.data(), static_cast<int>(snapshot.size())};
    v8::Isolate::CreateParams params;
    params.constraints = constraints;
    params.array_buffer_allocator_shared = buffer_allocator();
    params.external_references = external_references();
    params.snapshot_blob = snapshot.empty() ? nullptr : &snapshot_;
    connect_isolate(isolate_, loop, port);
    v8::Isolate::Initialize(isolate_, params);
  }
  isolate_->Enter();
  isolate_->SetMicrotasksPolicy(v8::MicrotasksPolicy::kExplicit);
  current_ = this;
  milestones_.isolate_ready = loop.clock().now();

  const v8::HandleScope scope{isolate_};
  // Not an option, but read as one: a host sets it for its threads of another kind.
  const std::size_t index = std::stoul(session.launch.option("context").value_or("0"));
  const Local<v8::Context> context =
      snapshot.empty() ? v8::Context::New(isolate_)
                       : v8::Context::FromSnapshot(isolate_, index).ToLocalChecked();
  context_.Reset(isolate_, context);
  context->Enter();
  milestones_.context_ready = loop.clock().now();
  if (snapshot.empty()) {
    boot();
  } else {
    loader_.Reset(isolate_, context->GetDataFromSnapshotOnce<v8::Function>(0).ToLocalChecked());
  }
}

void Realm::boot() {
  const Local<v8::Context> context = this->context();
  const Local<v8::Object> exports = v8::Object::New(isolate_);
  Value module_args[] = {exports};
  compile_builtin(*this, "boot")
      .ToLocalChecked()
      ->Call(context, exports, 1, module_args)
      .ToLocalChecked();
  Value natives[] = {instantiate_bindings(*this, "builtins")};
  const Value create = exports->Get(context, to_js(*this, "createLoader")).ToLocalChecked();
  const Value loader =
      create.As<v8::Function>()->Call(context, exports, 1, natives).ToLocalChecked();
  loader_.Reset(isolate_, loader.As<v8::Function>());
}

void Realm::release_resources() {
  const v8::HandleScope scope{isolate_};
  port_.finish_jobs();
  loop_.abandon();
  while (resources_ != nullptr) delete resources_;
  while (!states_.empty()) states_.pop_back();
}

Realm::~Realm() {
  release_resources();
  {
    const v8::HandleScope scope{isolate_};
    port_.close();
    // Closing a resource may itself have recorded a completion.
    loop_.abandon();
    context()->Exit();
  }
  // The engine would stop it only after freeing the spaces that it watches.
  isolate_->GetHeapProfiler()->StopSamplingHeapProfiler();
  loader_.Reset();
  context_.Reset();
  current_ = nullptr;
  isolate_->Exit();
  if (!owns_isolate_) return;
  // Disconnected between the two, so that no new isolate at this address is mistaken for it.
  isolate_->Deinitialize();
  disconnect_isolate(isolate_);
  v8::Isolate::Free(isolate_);
}

MaybeValue Realm::call(std::string_view module, std::string_view name,
                       std::initializer_list<Value> args) {
  const Local<v8::Context> context = this->context();
  Value id = to_js(*this, module);
  Value exports;
  Value function;
  if (!loader()->Call(context, id, 1, &id).ToLocal(&exports) ||
      !exports.As<v8::Object>()->Get(context, to_js(*this, name)).ToLocal(&function)) {
    return {};
  }
  return function.As<v8::Function>()->Call(context, exports, static_cast<int>(args.size()),
                                           const_cast<Value*>(args.begin()));
}

void Realm::attach_tools(std::string_view name) {
  const v8::HandleScope scope{isolate_};
  if (io::VirtualPort* port = port_.in_virtual_time()) {
    port->set_interrupter([isolate = isolate_, port] {
      isolate->RequestInterrupt(
          [](v8::Isolate*, void* data) { static_cast<io::VirtualPort*>(data)->give_way(); }, port);
    });
    call("internal/virtual-atomics", "install");
  }
  for (Tool* tool : session_.tools) tool->attach(*this, name);
  milestones_.tools_attached = loop_.clock().now();
}

void Realm::detach_tools() {
  const v8::HandleScope scope{isolate_};
  isolate_->CancelTerminateExecution();
  // The last in is the first out, since one tool's observer may wrap another's.
  for (auto tool = session_.tools.rbegin(); tool != session_.tools.rend(); ++tool) {
    (*tool)->detach(*this);
  }
}

void Realm::stop(int exit_code) {
  std::int64_t running = kRunning;
  stop_code_.compare_exchange_strong(running, exit_code);
  isolate_->TerminateExecution();
  // An empty step, so that even a loop that is about to sleep goes back to its host.
  mailbox_->send([&loop = loop_] { loop.post({[] {}}); });
}

}  // namespace bucle::engine
