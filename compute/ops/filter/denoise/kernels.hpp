#pragma once

#include "compute/cuda/stream/queue.hpp"

namespace warplight::ops {

/// The bilateral filter and non-local means. Each is a mean of the pixels within `radius`, weighted
/// by 2 to the power of −(likeness × squared difference + nearness × squared distance). The squared
/// difference is summed over the colours, and over patches around the two pixels.
struct Denoising {
  static constexpr int kMostBilateralRadius = 20;
  static constexpr int kMostSearchRadius = 14;
  static constexpr int kMostPatchRadius = 3;
  /// A pixel has this much weight besides, so that one in a transparent area keeps its colour.
  static constexpr float kOwnWeight = 1e-6F;

  ConstView in;
  View out;
  Border border;
  int colours;    ///< A channel past these is alpha, which is passed on.
  bool by_alpha;  ///< Weights are also multiplied by alpha.
  int radius;
  int patch_radius;  ///< 0 for the bilateral filter.
  float likeness;
  float nearness;
};

void launch_denoising(cuda::Queue& queue, const Denoising& job);

}  // namespace warplight::ops
