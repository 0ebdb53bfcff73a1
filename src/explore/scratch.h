#pragma once

#include <sys/types.h>

#include <string>

// Where a run in a process of its own leaves things.
namespace bucle::explore {

// A new temporary folder. Ends the process if there can be none.
std::string make_folder();

// A descriptor for a file in memory, to which every write appends.
int memory_file(const char* name);
off_t size_of(int file);
// Leaves the file empty.
std::string take_contents(int file);

}  // namespace bucle::explore
