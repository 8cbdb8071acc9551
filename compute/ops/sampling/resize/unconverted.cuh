#pragma once

// The bits of a small integer, read as a float, are that integer times 2^-149, and the GPU
// multiplies such denormals at full speed. So integers need no conversion: the weights of the first
// pass make up most of the factor, and storing the result the rest.

#include "compute/cuda/kernel/launch.cuh"
#include "compute/ops/common/pixel.hpp"

namespace warplight::ops::sampling {

template <class T>
inline constexpr float kFirstGain = std::is_integral_v<T> ? 0x1p120F : 1;
template <class T>
inline constexpr float kLastGain = std::is_integral_v<T> ? 0x1p29F : 1;

template <int Count, class T>
__device__ __forceinline__ Pixel<Count> read_unconverted(const T* samples) {
  if constexpr (sizeof(T) == 1 && Count == 4) {
    const unsigned bytes = __ldg(reinterpret_cast<const unsigned*>(samples));
    const auto byte = [&](int i) { return __uint_as_float(__byte_perm(bytes, 0, 0x4440 + i)); };
    return {byte(0), byte(1), byte(2), byte(3)};
  } else if constexpr (sizeof(T) == 2 && Count == 4) {
    const uint2 pairs = __ldg(reinterpret_cast<const uint2*>(samples));
    return {__uint_as_float(pairs.x & 0xFFFF), __uint_as_float(pairs.x >> 16),
            __uint_as_float(pairs.y & 0xFFFF), __uint_as_float(pairs.y >> 16)};
  } else if constexpr (std::is_integral_v<T>) {
    Pixel<Count> pixel;
#pragma unroll
    for (int c = 0; c < Count; ++c) pixel.at[c] = __uint_as_float(__ldg(samples + c));
    return pixel;
  } else {
    return read_pixel<Count>(samples);
  }
}

/// The sample to store for a sum that still lacks kLastGain.
template <class T>
__device__ __forceinline__ T stored_sample(float sum) {
  if constexpr (std::is_integral_v<T>) {
    // Saturating is free as part of a multiplication, and adding 2^23 rounds.
    constexpr float kWhite = full_scale(kDTypeOf<T>);
    const float share = __saturatef(sum * (kLastGain<T> / kWhite));
    return static_cast<T>(__float_as_uint(fmaf(share, kWhite, 0x1p23F)));
  } else {
    return sum;
  }
}

}  // namespace warplight::ops::sampling
