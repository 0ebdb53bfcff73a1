#pragma once

#include <map>

#include "doctor/finding.h"
#include "doctor/origins.h"

namespace bucle::doctor {

// A synchronous built-in and its asynchronous twin.
struct BlockingCall {
  std::string api;
  std::string twin;
};

// Time, by the stack on which it was spent.
struct Profile {
  struct Spot {
    engine::Frames frames;
    const BlockingCall* call = nullptr;
    auto operator<=>(const Spot&) const = default;
  };
  std::map<Spot, loop::Duration> spots;
  loop::Duration total{};

  void add(Spot spot, loop::Duration time);
  void add(const Profile& other);
};

// Something wrong, as it was seen. With no profile, the chain's first link is to blame.
struct Symptom {
  Kind kind;
  Chain chain;
  loop::Duration duration{};
  Profile profile;
  std::string_view api;
  std::size_t count = 1;
  bool unfinished = false;
};

// The symptoms of one thread. It keeps only the worst of those that look alike, and leaves source
// maps until the end, since reading one would itself stall the loop.
class Chart {
 public:
  void note(Symptom symptom);
  // Without a realm, no source map is followed.
  std::vector<Finding> diagnose(engine::Realm* realm) const;

 private:
  std::map<std::pair<Kind, engine::Frames>, Symptom> symptoms_;
};

}  // namespace bucle::doctor
