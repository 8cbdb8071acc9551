#pragma once

#include "compute/cuda/kernel/launch.cuh"
#include "compute/ops/sampling/resize/kernels.hpp"

namespace warplight::ops::sampling {

/// One 16-byte load fetches this many weights.
inline constexpr int kTapGroup = 4;

/// Every row of the result has the same weights across, and every column the same weights down,
/// so they are worked out once.
struct WeightTable {
  int* first;
  float* weights;
  int taps;  ///< Made up to whole groups with weights of zero.

  __device__ __forceinline__ float* of(int index) const {
    return weights + std::ptrdiff_t{index} * taps;
  }
};

struct WeightTables {
  WeightTable across;
  WeightTable down;
};

WeightTables launch_weights(cuda::Queue& queue, const Axes& axes);

/// One sample of the pass down the columns. In every pass, a tap with no weight is left out, so
/// that a NaN under it does not spread.
template <class T>
__device__ __forceinline__ float sum_down(const ConstView& in, const WeightTable& down,
                                          Border border, int sample, int y) {
  const int first = down.first[y];
  float sum = 0;
#pragma unroll 1
  for (int tap = 0; tap < down.taps; ++tap) {
    const int row = inside(first + tap, in.height, border);
    const float weight = down.of(y)[tap];
    if (row >= 0 && weight != 0) sum += weight * in.row<T>(row)[sample];
  }
  return sum;
}

}  // namespace warplight::ops::sampling
