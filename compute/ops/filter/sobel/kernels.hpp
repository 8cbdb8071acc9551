#pragma once

#include "compute/cuda/stream/queue.hpp"

namespace warplight::ops {

enum class Gradient : std::uint8_t { magnitude, x, y };

struct Sobel {
  ConstView in;
  View out;  ///< f32.
  Border border;
  Gradient output;
  int colours;  ///< A channel past these is alpha, which is scaled to 0..1 and passed on.
};

void launch_sobel(cuda::Queue& queue, const Sobel& sobel);

}  // namespace warplight::ops
