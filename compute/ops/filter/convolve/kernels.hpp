#pragma once

#include "compute/cuda/stream/queue.hpp"

namespace warplight::ops {

/// The weights are already turned half a circle, so that each multiplies the pixel that lies under
/// it.
struct Stencil {
  ConstView in;
  View out;  ///< Of the type of `in`, or f32.
  Border border;
  int colours;  ///< A channel past these is alpha, which is passed on at the full scale of `out`.
  int rows;
  int cols;

  /// How far the weights reach left of their pixel, and above it.
  WARPLIGHT_PORTABLE int left() const { return (cols - 1) / 2; }
  WARPLIGHT_PORTABLE int above() const { return (rows - 1) / 2; }
};

/// `weights` is on the host, row by row.
void launch_stencil(cuda::Queue& queue, const Stencil& stencil, const float* weights);

}  // namespace warplight::ops
