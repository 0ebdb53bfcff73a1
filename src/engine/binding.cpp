#include "engine/binding.h"

#include <v8-template.h>

#include <map>

namespace bucle::engine {
namespace {

std::map<std::string_view, std::vector<Binding>>& modules() {
  static std::map<std::string_view, std::vector<Binding>> registered;
  return registered;
}

}  // namespace

BindingModule::BindingModule(std::string_view name, std::initializer_list<Binding> bindings) {
  modules().emplace(name, bindings);
}

Value instantiate_bindings(Realm& realm, std::string_view name) {
  const auto found = modules().find(name);
  if (found == modules().end()) return v8::Undefined(realm.isolate());
  Record functions{realm};
  for (const Binding& binding : found->second) {
    if (binding.name == nullptr) continue;
    Local<v8::Function> function;
    if (!v8::FunctionTemplate::New(realm.isolate(), binding.callback, {}, {}, 0,
                                   v8::ConstructorBehavior::kThrow)
             ->GetFunction(realm.context())
             .ToLocal(&function)) {
      break;
    }
    function->SetName(new_string(realm.isolate(), binding.name));
    functions.set(binding.name, function);
  }
  return functions.object();
}

const std::intptr_t* external_references() {
  static const std::vector<std::intptr_t> references = [] {
    std::vector<std::intptr_t> addresses;
    for (const auto& [name, bindings] : modules()) {
      for (const Binding& binding : bindings) {
        addresses.push_back(reinterpret_cast<std::intptr_t>(binding.callback));
      }
    }
    addresses.push_back(0);
    return addresses;
  }();
  return references.data();
}

void detail::refuse_argument(v8::Isolate* isolate, int index) {
  if (isolate->HasPendingException()) return;
  throw_error(isolate, {Error::kTypeError, "ERR_INVALID_ARG_TYPE",
                        "Argument " + std::to_string(index + 1) + " has the wrong type or range"});
}

}  // namespace bucle::engine
