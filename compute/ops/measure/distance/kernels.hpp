#pragma once

#include "compute/cuda/stream/queue.hpp"
#include "compute/ops/measure/mask.hpp"

namespace warplight::ops {

/// Stands for the distance along a line that has no background. Its square exceeds any real squared
/// distance, and adding one to it does not overflow 64 bits.
inline constexpr int kNoBackground = 0x7FFFFFFF;

WARPLIGHT_PORTABLE std::int64_t squared_length(int a, int b) {
  return std::int64_t{a} * a + std::int64_t{b} * b;
}

/// Squares are exact integers, and this rounds alike everywhere, so the CPU and the GPU agree to
/// the bit. The watershed relies on that.
WARPLIGHT_PORTABLE float distance_from(std::int64_t squared) {
  return squared >= squared_length(kNoBackground, 0) ? INFINITY
                                                     : sqrtf(static_cast<float>(squared));
}

/// How long a step along each axis is.
struct Metric {
  float y_squared = 1;  ///< In steps along X, as is the next.
  float z_squared = 1;
  float unit = 1;  ///< The length of a step along X.
};

// `out` is f32, and has the rows of all planes.
void distance_by_parabolas(const Mask& mask, const Metric& metric, const View& out);
void launch_distance(cuda::Queue& queue, const Mask& mask, const Metric& metric, const View& out);

}  // namespace warplight::ops
