#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace bucle::explore {

// The lines of the user's program that start operations. Only the thread whose turn it is uses it.
class Places {
 public:
  using Id = std::uint32_t;
  static constexpr Id kUnknown = 0;

  struct Place {
    std::string file;
    std::uint32_t line = 0;
    std::string mark = "0";
  };

  // The innermost line of the user's own on the stack. If there is none, the last that this
  // thread had, or the one that the running step came from; failing that, a package's line.
  Id here();
  // The running step was asked for at `place`.
  void resume_from(Id place) { current_ = place; }

  const Place& operator[](Id id) const { return places_[id]; }
  // Such as "cache.js:14", or nothing.
  std::string describe(Id id) const;

 private:
  Id intern(const std::string& file, std::uint32_t line);

  static inline thread_local Id current_ = kUnknown;
  std::vector<Place> places_{1};
  std::map<std::pair<std::string, std::uint32_t>, Id> ids_;
  std::map<std::string, std::vector<std::string>> sources_;
  std::uint32_t stacks_read_ = 0;
};

}  // namespace bucle::explore
