#pragma once

// Short vectors for the CPU's own loops, where the compiler does not find them by itself.

#include <cstring>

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

template <class T>
void round_samples(const float* __restrict sums, T* __restrict samples, int count) {
  for (int i = 0; i < count; ++i) samples[i] = to_pixel<T>(sums[i]);
}

}  // namespace warplight::ops
