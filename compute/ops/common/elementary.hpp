#pragma once

// Elementary functions in f32 that a compiler can vectorise, which the C library's it cannot.

#include <bit>
#include <cmath>

#include "compute/core/portable.hpp"

namespace warplight::ops {

/// sin(πx) for x from 0 to 3, by its Taylor series about the nearest zero. Unlike the library's
/// sine it is exactly zero at whole numbers.
WARPLIGHT_PORTABLE float sine_of_half_turns(float x) {
  const int whole = (static_cast<int>(2 * x) + 1) / 2;
  const float angle = (x - static_cast<float>(whole)) * 3.14159265F;
  float series = 1;
  WARPLIGHT_UNROLL
  for (int n = 10; n > 0; n -= 2) {
    series = 1 - series * (angle * angle) * (1 / static_cast<float>(n * (n + 1)));
  }
  return (whole % 2 == 0 ? angle : -angle) * series;
}

/// log2(x) for a finite x above zero.
WARPLIGHT_PORTABLE float binary_log(float x) {
#ifdef __CUDA_ARCH__
  return log2f(x);
#else
  // x is split into a power of two and a mantissa between the roots of 1/2 and 2, whose logarithm
  // is a short series. A denormal is made normal first.
  constexpr int kRootOfHalf = 0x3F3504F3;
  const bool is_tiny = x < 0x1p-126F;
  const int bits = std::bit_cast<int>(x * (is_tiny ? 0x1p24F : 1));
  const int exponent = (bits - kRootOfHalf) >> 23;
  const auto mantissa = std::bit_cast<float>(bits - exponent * (1 << 23));
  const float t = (mantissa - 1) / (mantissa + 1);
  float series = 0;
  for (int n = 9; n > 0; n -= 2) series = series * (t * t) + 2.88539008F / static_cast<float>(n);
  return static_cast<float>(exponent - (is_tiny ? 24 : 0)) + t * series;
#endif
}

/// `base` is not negative, and `exponent` is positive.
WARPLIGHT_PORTABLE float power(float base, float exponent) {
#ifdef __CUDA_ARCH__
  // A third of the instructions of powf. The hardware's own logarithm would be too coarse here.
  return exp2f(exponent * log2f(base));
#else
  const bool is_ordinary = base > 0 && base < INFINITY;
  const float log = clamp_to(exponent * binary_log(std::fabs(base)), -160.0F, 160.0F);
  // Adding 1.5 × 2^23 leaves the nearest whole number in the mantissa.
  constexpr float kRounder = 0x1.8p23F;
  const int whole = static_cast<short>(std::bit_cast<int>(log + kRounder));
  const float rest = (log - static_cast<float>(whole)) * 0.693147181F;
  float series = 1;
  for (int n = 7; n > 0; --n) series = 1 + series * (rest * (1 / static_cast<float>(n)));
  // In two factors, since one could not be large or small enough.
  const auto two_to = [](int n) { return std::bit_cast<float>((n + 127) << 23); };
  const float result = series * two_to(whole / 2) * two_to(whole - whole / 2);
  return is_ordinary ? result : base;
#endif
}

}  // namespace warplight::ops
