// What the module loaders need from the file system.
#include <fstream>
#include <sstream>

#include "engine/binding.h"

namespace bucle::node {
namespace {

std::string read_text(const std::string& path) {
  return (std::ostringstream{} << std::ifstream{path}.rdbuf()).str();
}

const engine::BindingModule kModules{"modules", {engine::bind<read_text>("readText")}};

}  // namespace
}  // namespace bucle::node
