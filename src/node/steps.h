#pragma once

#include <cstdint>
#include <memory>

#include "engine/v8.h"
#include "loop/node_loop.h"

namespace bucle::node {

// The numbers that lib/internal/loop/shared.ts keeps in one Int32Array, in the same order.
struct SharedCounts {
  loop::ImmediateCounts immediates;
  std::int32_t ticks_waiting;
  std::int32_t rejections_waiting;
};

// A realm's link to its Node loop: `realm.state<Steps>()`. `loop` is null in a page.
struct Steps {
  loop::NodeLoop* loop = nullptr;
  std::shared_ptr<SharedCounts> counts;
};

}  // namespace bucle::node
