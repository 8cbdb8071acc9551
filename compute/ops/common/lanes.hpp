#pragma once

// Short vectors for the CPU's own loops, where the compiler does not find them by itself.

#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "compute/core/value/view.hpp"

namespace warplight::ops {

using FourFloats = float __attribute__((vector_size(16)));
using EightFloats =
    float __attribute__((vector_size(32), aligned(4), may_alias));  ///< At any float.
using FourInts = int __attribute__((vector_size(16)));

/// Reads four neighbouring samples, from any address.
template <class T>
FourFloats load_four(const T* samples) {
  if constexpr (std::is_integral_v<T>) {
    return __builtin_convertvector((FourInts{samples[0], samples[1], samples[2], samples[3]}),
                                   FourFloats);
  } else {
    FourFloats lanes;
    std::memcpy(&lanes, samples, sizeof lanes);
    return lanes;
  }
}

/// Converts eight neighbouring samples. The compiler would load more, and take them apart slowly.
template <class T>
void load_eight(const T* samples, EightFloats& lanes) {
  if constexpr (std::is_integral_v<T>) {
    const FourInts low{samples[0], samples[1], samples[2], samples[3]};
    const FourInts high{samples[4], samples[5], samples[6], samples[7]};
    lanes = __builtin_convertvector(__builtin_shufflevector(low, high, 0, 1, 2, 3, 4, 5, 6, 7),
                                    EightFloats);
  } else {
    std::memcpy(&lanes, samples, sizeof lanes);
  }
}

template <class T>
void round_samples(const float* __restrict sums, T* __restrict samples, int count) {
  int i = 0;
#ifdef __SSE2__
  // The same bytes as to_pixel gives. Packing saturates, which the compiler does not make use of.
  // NOLINTBEGIN(portability-simd-intrinsics): the loop below is the portable one
  if constexpr (std::is_same_v<T, std::uint8_t>) {
    const auto four = [&](int at) {
      return _mm_cvtps_epi32(_mm_min_ps(_mm_set1_ps(255), _mm_loadu_ps(sums + at)));
    };
    for (; i + 16 <= count; i += 16) {
      const __m128i bytes = _mm_packus_epi16(_mm_packs_epi32(four(i), four(i + 4)),
                                             _mm_packs_epi32(four(i + 8), four(i + 12)));
      std::memcpy(samples + i, &bytes, sizeof bytes);
    }
  }
  // NOLINTEND(portability-simd-intrinsics)
#endif
  for (; i < count; ++i) samples[i] = to_pixel<T>(sums[i]);
}

}  // namespace warplight::ops
