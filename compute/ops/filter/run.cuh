#pragma once

// A few neighbouring results of a short, symmetric filter, from values that lie in registers.

#include "compute/ops/common/no_data.hpp"
#include "compute/ops/filter/separable.cuh"

namespace warplight::ops::separable {

struct Weighted {
  static constexpr float kNeutral = 0;

  __device__ static float first(float value, float weight) { return weight * value; }
  __device__ static float with(float sum, float value, float weight) {
    return fmaf(weight, value, sum);
  }
};

template <bool Greatest>
struct Outermost {
  static constexpr float kNeutral = Greatest ? -HUGE_VALF : HUGE_VALF;

  __device__ static float first(float value, float /*weight*/) { return value; }
  __device__ static float with(float so_far, float value, float /*weight*/) {
    return Greatest ? greatest_of(so_far, value) : least_of(so_far, value);
  }
};

/// Registers cannot be indexed at run time, so there is room for the radius `Most`. What lies past
/// `radius` may be anything. The weights go by distance.
template <class Fold, int Most, int Run>
__device__ __forceinline__ void fold_run(const float* values, int radius, const float* weights,
                                         float (&results)[Run]) {
#pragma unroll
  for (int i = 0; i < Run; ++i) results[i] = Fold::first(values[Most + i], weights[0]);
#pragma unroll
  for (int apart = 1; apart <= Most; ++apart) {
    if (apart > radius) return;
#pragma unroll
    for (int i = 0; i < Run; ++i) {
      results[i] = Fold::with(Fold::with(results[i], values[Most + i - apart], weights[apart]),
                              values[Most + i + apart], weights[apart]);
    }
  }
}

/// The same along a row of shared memory, from `first`, which is aligned for a run. Whole numbers
/// are taken as the denormals that have their bits.
template <class Fold, int Most, class T>
__device__ __forceinline__ void fold_along(const T* first, int radius, const float* weights,
                                           float (&results)[kRun]) {
  constexpr int kMargin = round_up(Most, kRun);
  float values[kRun + 2 * kMargin];
#pragma unroll
  for (int i = 0; i < kRun + 2 * kMargin; i += kRun) {
    const auto packs = cuda::load_pack<2>(reinterpret_cast<const Packed<T>*>(first - kMargin + i));
#pragma unroll
    for (int k = 0; k < kRun; ++k) values[i + k] = packs[k / kLanes][k % kLanes];
  }
  fold_run<Fold, Most>(values + kMargin - Most, radius, weights, results);
}

/// The same down a column.
template <class Fold, int Most, int Pitch, int Run>
__device__ __forceinline__ void fold_down(const float* first, int radius, const float* weights,
                                          float (&results)[Run]) {
  float values[Run + 2 * Most];
#pragma unroll
  for (int i = 0; i < Run + 2 * Most; ++i) values[i] = first[(i - Most) * Pitch];
  fold_run<Fold, Most>(values, radius, weights, results);
}

__device__ __forceinline__ void store_run(float* to, const float (&run)[kRun]) {
  cuda::store_pack<kLanes>(to, {run[0], run[1], run[2], run[3]});
  cuda::store_pack<kLanes>(to + kLanes, {run[4], run[5], run[6], run[7]});
}

}  // namespace warplight::ops::separable
