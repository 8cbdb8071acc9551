#pragma once

#include "compute/cuda/kernel/launch.cuh"

namespace warplight::cuda {

/// The sum of `value` over each group of `lanes` neighbouring threads, a power of two, for all of
/// them. The whole warp must call it.
template <class T>
__device__ __forceinline__ T sum_over_lanes(T value, int lanes = kWarpSize) {
  if constexpr (std::is_arithmetic_v<T>) {
    for (int apart = lanes / 2; apart > 0; apart /= 2) {
      value += __shfl_xor_sync(kWholeWarp, value, apart);
    }
    return value;
  } else {
    return {sum_over_lanes(value.real, lanes), sum_over_lanes(value.imag, lanes)};
  }
}

__device__ __forceinline__ int lane_in_warp() { return static_cast<int>(threadIdx.x % kWarpSize); }

/// A warp's number in a grid from grid_of_warps.
__device__ __forceinline__ std::int64_t warp_in_grid() { return thread_index() / kWarpSize; }

inline Grid grid_of_warps(std::int64_t warps) { return grid_along(warps * kWarpSize); }

}  // namespace warplight::cuda
