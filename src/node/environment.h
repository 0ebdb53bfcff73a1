#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace bucle::node {

// Environment variables: the process's own, or a worker's private set. Threads may share one.
class Variables {
 public:
  using Map = std::map<std::string, std::string>;

  static const std::shared_ptr<Variables>& of_process();
  explicit Variables(std::optional<Map> own) : own_{std::move(own)} {}

  bool are_private() const { return own_.has_value(); }
  std::optional<std::string> get(const std::string& name);
  // No value removes the variable.
  void set(const std::string& name, const std::optional<std::string>& value);
  std::vector<std::string> names();
  Map copy();

 private:
  std::mutex mutex_;
  std::optional<Map> own_;
};

// What `process.env` shows: `realm.state<Environment>()`.
struct Environment {
  std::shared_ptr<Variables> variables = Variables::of_process();
};

}  // namespace bucle::node
