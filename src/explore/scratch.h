#pragma once

#include <sys/types.h>

#include <string>

#include "engine/session.h"

// Where a run in a process of its own leaves things.
namespace bucle::explore {

// A run's TMPDIR, which is removed with all that it holds. Programs print such paths, so the name
// depends on the program alone while no other run of it has one: a replay's is the search's first.
class RunFolder {
 public:
  // Ends the process if there can be no folder.
  explicit RunFolder(const engine::Launch& launch);
  ~RunFolder();
  RunFolder(const RunFolder&) = delete;
  RunFolder& operator=(const RunFolder&) = delete;

  // Of one length for all folders.
  const std::string& path() const { return path_; }
  // Makes it this process's TMPDIR.
  void adopt() const;
  void empty() const;

 private:
  std::string path_;
};

// A descriptor for a file in memory, to which every write appends.
int memory_file(const char* name);
off_t size_of(int file);
// Leaves the file empty.
std::string take_contents(int file);

}  // namespace bucle::explore
