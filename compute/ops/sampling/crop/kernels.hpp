#pragma once

#include "compute/cuda/stream/queue.hpp"

namespace warplight::ops::sampling {

/// Pixel (x, y) of `out` is a copy of pixel (left + x·step_x, top + y·step_y) of `in`.
struct PixelCopy {
  ConstView in;
  View out;
  int left;
  int top;
  int step_x;  ///< 1 or -1.
  int step_y;
};

void launch_pixel_copy(cuda::Queue& queue, const PixelCopy& copy);

}  // namespace warplight::ops::sampling
