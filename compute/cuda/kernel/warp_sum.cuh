#pragma once

#include "compute/cuda/kernel/launch.cuh"

namespace warplight::cuda {

/// Joins `value` over each group of `lanes` neighbouring threads, a power of two, for all of them.
/// The whole warp must call it, as it must the others here.
template <class T, class Join>
__device__ __forceinline__ T joined_over_lanes(T value, const Join& join, int lanes = kWarpSize) {
  for (int apart = lanes / 2; apart > 0; apart /= 2)
    value = join(value, __shfl_xor_sync(kWholeWarp, value, apart));
  return value;
}

template <class T>
__device__ __forceinline__ T sum_over_lanes(T value, int lanes = kWarpSize) {
#if __CUDA_ARCH__ >= 800
  // From Ampere on, one instruction joins a warp's words.
  if constexpr (std::is_integral_v<T> && sizeof(T) == 4) {
    if (lanes == kWarpSize) return __reduce_add_sync(kWholeWarp, value);
  }
#endif
  if constexpr (std::is_arithmetic_v<T>) {
    return joined_over_lanes(
        value, [](T a, T b) { return a + b; }, lanes);
  } else {
    return {sum_over_lanes(value.real, lanes), sum_over_lanes(value.imag, lanes)};
  }
}

template <class T>
__device__ __forceinline__ T most_over_lanes(T value) {
#if __CUDA_ARCH__ >= 800
  if constexpr (std::is_integral_v<T> && sizeof(T) == 4)
    return __reduce_max_sync(kWholeWarp, value);
  else
#endif
    return joined_over_lanes(value, [](T a, T b) { return max(a, b); });
}

/// The bits that any lane has.
__device__ __forceinline__ unsigned bits_over_lanes(unsigned bits) {
#if __CUDA_ARCH__ >= 800
  return __reduce_or_sync(kWholeWarp, bits);
#else
  return joined_over_lanes(bits, [](unsigned a, unsigned b) { return a | b; });
#endif
}

__device__ __forceinline__ int lane_in_warp() { return static_cast<int>(threadIdx.x % kWarpSize); }

/// The sum of `value` over this lane and those before it.
template <class T>
__device__ __forceinline__ T sum_through_lane(T value) {
#pragma unroll
  for (int apart = 1; apart < kWarpSize; apart *= 2) {
    const T before = __shfl_up_sync(kWholeWarp, value, apart);
    if (lane_in_warp() >= apart) value += before;
  }
  return value;
}

/// Lane i gets bit i of each lane's word. Halves swap first, then quarters, and so on.
__device__ __forceinline__ std::uint32_t transposed_bits(std::uint32_t word) {
#pragma unroll
  for (int apart = kWarpSize / 2; apart > 0; apart /= 2) {
    const std::uint32_t low = ~0U / ((1U << apart) + 1);
    const bool is_upper = (threadIdx.x & apart) != 0;
    const std::uint32_t kept = is_upper ? ~low : low;
    const std::uint32_t other = __shfl_xor_sync(kWholeWarp, word, apart);
    word = (word & kept) | (__funnelshift_r(other, other, is_upper ? apart : -apart) & ~kept);
  }
  return word;
}

/// A warp's number in a grid from grid_of_warps.
__device__ __forceinline__ std::int64_t warp_in_grid() { return thread_index() / kWarpSize; }

inline Grid grid_of_warps(std::int64_t warps) { return grid_along(warps * kWarpSize); }

}  // namespace warplight::cuda
