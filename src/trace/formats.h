#pragma once

#include <string>

#include "trace/run.h"

namespace bucle::trace {

// A `Run` of viewer/format.ts.
std::string to_json(const Run& run);
// A whole `Trace`, from the JSON of its runs. `compare` may be empty.
std::string to_document(std::string_view run, std::string_view compare);
// Chrome's trace-event format.
std::string to_perfetto(const Run& run);

struct Terminal {
  std::size_t width;
  bool color;
};
std::string to_table(const Run& run, Terminal terminal);

}  // namespace bucle::trace
