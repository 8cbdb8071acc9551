#pragma once

#include "compute/cuda/stream/queue.hpp"

namespace warplight::ops {

/// A filter over squares of side 2 × radius + 1. `in` and `out` have the same size and type.
struct WindowJob {
  ConstView in;
  View out;
  Border border;
  int radius;
};

}  // namespace warplight::ops
