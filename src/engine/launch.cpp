// The command line, for lib/.
#include "engine/binding.h"

namespace bucle::engine {
namespace {

Record describe(Realm& realm) {
  const Launch& launch = realm.session().launch;
  std::vector<std::vector<std::string>> options;
  options.reserve(launch.options.size());
  for (const auto& [name, value] : launch.options) options.push_back({name, value});
  return Record{realm}
      .set("execPath", executable_path())
      .set("argv0", launch.argv0)
      .set("args", launch.args)
      .set("execArgv", launch.exec_argv)
      .set("options", options);
}

const BindingModule kLaunch{"launch", {bind<describe>("describe")}};

}  // namespace
}  // namespace bucle::engine
