#pragma once

#include "compute/core/value/noise.hpp"
#include "compute/cuda/stream/queue.hpp"

namespace warplight::ops {

WARPLIGHT_PORTABLE int bin_of_item(int item, int bins) {
  return static_cast<int>((hashed(0, item) >> 32) * bins >> 32);
}

void launch_atomics_global(cuda::Queue& queue, int items, const View& counts);
void launch_atomics_shared(cuda::Queue& queue, int items, const View& counts);

}  // namespace warplight::ops
