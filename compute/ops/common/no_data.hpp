#pragma once

// No-data is NaN. Arithmetic carries it into every result that it has a part in, and so do these
// comparisons, where fminf and fmaxf would pass over it and invent a value.

#include <cmath>

#include "compute/core/parallel/portable.hpp"

namespace warplight::ops {

/// Whether a sample may have a part in what is found over a whole image, such as a range or a
/// spectrum. Files mark their gaps with -3.4e38 and 9.97e36 as well as with NaN and infinity, and
/// one such number would drown all the others.
WARPLIGHT_PORTABLE bool is_data(float value) { return fabsf(value) < 1e36F; }

WARPLIGHT_PORTABLE float least_of(float a, float b) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  float least;
  asm("min.NaN.f32 %0, %1, %2;" : "=f"(least) : "f"(a), "f"(b));
  return least;
#else
  const float least = a < b ? a : b;
  return a == a ? least : a;  // NOLINT(misc-redundant-expression): false for NaN
#endif
}

WARPLIGHT_PORTABLE float greatest_of(float a, float b) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  float greatest;
  asm("max.NaN.f32 %0, %1, %2;" : "=f"(greatest) : "f"(a), "f"(b));
  return greatest;
#else
  const float greatest = a > b ? a : b;
  return a == a ? greatest : a;  // NOLINT(misc-redundant-expression): false for NaN
#endif
}

}  // namespace warplight::ops
