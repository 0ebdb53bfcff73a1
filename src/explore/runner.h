#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "engine/session.h"
#include "explore/record.h"
#include "explore/scratch.h"

namespace bucle::explore {

// What every run of a search has in common.
struct Subject {
  engine::Host host;
  const engine::Launch& launch;
  std::vector<std::string> v8_flags;
  Plan natural;
  bool allow_outside = false;
};

// Runs plans one at a time, each in a fresh world. It keeps a process that has the engine ready,
// just before the program's first line, and forks it for each run.
class Runner {
 public:
  // `warm` are modules of lib/ to load before forking, so that no run pays for them. Results name
  // the temporary folder of `first`, if there is one, in place of this runner's.
  Runner(const Subject& subject, const std::vector<std::string>& warm, const Runner* first);
  ~Runner();
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;

  struct Terms {
    loop::Duration patience;  // The real time after which a run is ended, as inconclusive.
    bool jobs_may_block = true;
    bool names_awaits = false;  // Those still pending at the end. This slows every promise.
  };
  void start(const Plan& plan, Terms terms);
  // Readable when `finish` will not block.
  int descriptor() const { return channel_; }
  Result finish();

 private:
  RunFolder folder_;
  std::string shown_folder_;
  pid_t pid_;
  int channel_;
  int out_, err_, record_;  // Files in memory, which each run writes anew.
};

}  // namespace bucle::explore
