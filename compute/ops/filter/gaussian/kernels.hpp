#pragma once

#include "compute/cuda/stream/queue.hpp"
#include "compute/ops/common/byte_tables.hpp"

namespace warplight::ops {

/// A normalised Gaussian, cut off at ceil(3σ). It is passed to kernels by value, which puts it in
/// constant memory: there, one read serves a whole warp.
struct GaussianWeights {
  static constexpr int kMostRadius = 192;

  int radius = 0;
  float at[2 * kMostRadius + 1] = {};

  WARPLIGHT_PORTABLE int taps() const { return 2 * radius + 1; }
};

GaussianWeights gaussian_weights(double sigma);

/// What each rung needs. `in` and `out` have the same size and type.
struct Blur {
  ConstView in;
  View out;
  Border border;
  GaussianWeights weights;
  ByteTables tables = {};  ///< For the tuned rung alone, up to a radius of kMostRadiusWithTables.
};

inline constexpr int kMostRadiusWithTables = 6;

/// The reference. `out` is f64.
void gaussian_exactly(const ConstView& in, const View& out, double sigma, Border border);

void blur_on_cpu(const Blur& blur);

void launch_blur_naive(cuda::Queue& queue, const Blur& blur);
void launch_blur_texture(cuda::Queue& queue, const Blur& blur);
void launch_blur_shared(cuda::Queue& queue, const Blur& blur);
void launch_blur_tuned(cuda::Queue& queue, const Blur& blur);

/// The cost of one of the two passes.
inline Cost pass_cost(const ConstView& in, const ConstView& out, int taps) {
  return {.bytes = in.bytes() + out.bytes(),
          .flops = 2.0 * taps * static_cast<double>(in.samples())};
}

}  // namespace warplight::ops
