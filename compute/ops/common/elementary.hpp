#pragma once

// Elementary functions in f32 that a compiler can vectorise, which the C library's it cannot.

#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "compute/core/parallel/portable.hpp"

namespace warplight::ops {

/// One instruction on a GPU, even in a file where nvcc may not merge products with sums by itself.
WARPLIGHT_PORTABLE float multiply_add(float a, float b, float c) {
#ifdef __CUDA_ARCH__
  return fmaf(a, b, c);
#else
  return a * b + c;
#endif
}

/// sin(πx) for x from 0 to 3, by its Taylor series about the nearest zero. Unlike the library's
/// sine it is exactly zero at whole numbers.
WARPLIGHT_PORTABLE float sine_of_half_turns(float x) {
  const int whole = (static_cast<int>(2 * x) + 1) / 2;
  const float angle = (x - static_cast<float>(whole)) * 3.14159265F;
  float series = 1;
  WARPLIGHT_UNROLL
  for (int n = 10; n > 0; n -= 2) {
    series = multiply_add(series * (angle * angle), -1 / static_cast<float>(n * (n + 1)), 1);
  }
  return (whole % 2 == 0 ? angle : -angle) * series;
}

/// 2 to a power of at most 0, to 3e-7, in steps that vectorise.
WARPLIGHT_PORTABLE float power_of_two(float power) {
#ifdef __CUDA_ARCH__
  return exp2f(power);
#else
  // Below the floor it is 0, which keeps sums clear of denormals, and a huge sample out of them.
  constexpr float kFloor = -60;
  constexpr float kRounder = 0x1.8p23F;
  const float rounded = power + kRounder;
  const float t = (power - (rounded - kRounder)) * std::numbers::ln2_v<float>;
  const float series =
      1 +
      t * (1 + t * (0.5F + t * (1 / 6.0F + t * (1 / 24.0F + t * (1 / 120.0F + t * (1 / 720.0F))))));
  const float result =
      series * std::bit_cast<float>((std::bit_cast<std::uint32_t>(rounded) + 127) << 23);
  return std::bit_cast<float>(std::bit_cast<std::uint32_t>(result) & (power < kFloor ? 0U : ~0U));
#endif
}

/// A logarithm in two parts, since one float cannot hold all the digits of a large one.
struct SplitLog {
  float whole;
  float rest;  ///< From -1/2 to 1/2.
};

/// log2(x) for a finite x above zero.
WARPLIGHT_PORTABLE SplitLog split_binary_log(float x) {
  // x is split into a power of two and a mantissa between the roots of 1/2 and 2, whose logarithm
  // is a short series. A denormal is made normal first.
  constexpr int kRootOfHalf = 0x3F3504F3;
  const bool is_tiny = x < 0x1p-126F;
  const int bits = __builtin_bit_cast(int, x*(is_tiny ? 0x1p24F : 1));
  const int exponent = (bits - kRootOfHalf) >> 23;
  const auto mantissa = __builtin_bit_cast(float, bits - exponent * (1 << 23));
  const auto whole = static_cast<float>(exponent - (is_tiny ? 24 : 0));
#ifdef __CUDA_ARCH__
  const float t = __fdividef(mantissa - 1, mantissa + 1);
#else
  const float t = (mantissa - 1) / (mantissa + 1);
#endif
  float series = 0;
  for (int n = 9; n > 0; n -= 2)
    series = multiply_add(series, t * t, 2.88539008F / static_cast<float>(n));
  return {whole, t * series};
}

WARPLIGHT_PORTABLE float binary_log(float x) {
  const SplitLog log = split_binary_log(x);
  return log.whole + log.rest;
}

/// `base` is not negative, and `exponent` is positive.
WARPLIGHT_PORTABLE float power(float base, float exponent) {
  const SplitLog log = split_binary_log(std::fabs(base));
  // Adding 1.5 × 2^23 leaves the nearest whole number in the mantissa.
  constexpr float kRounder = 0x1.8p23F;
  const float rounded = clamp_to(exponent * (log.whole + log.rest), -160.0F, 160.0F) + kRounder;
  const int whole = static_cast<short>(__builtin_bit_cast(int, rounded));
  // The exponent's first 12 bits multiply the large part exactly, so nothing is lost when the whole
  // number is taken away again.
  const auto coarse = __builtin_bit_cast(float, __builtin_bit_cast(int, exponent) & ~0xFFF);
  const float rest = clamp_to(multiply_add(coarse, log.whole, kRounder - rounded) +
                                  multiply_add(exponent - coarse, log.whole, exponent * log.rest),
                              -1.0F, 1.0F);
#ifdef __CUDA_ARCH__
  const float series = exp2f(rest);
#else
  float series = 1;
  for (int n = 7; n > 0; --n) series = 1 + series * (rest * (0.693147181F / static_cast<float>(n)));
#endif
  // In two factors, since one could not be large or small enough.
  const auto two_to = [](int n) { return __builtin_bit_cast(float, (n + 127) << 23); };
  const float result = series * two_to(whole / 2) * two_to(whole - whole / 2);
  return base > 0 && base < INFINITY ? result : base;
}

}  // namespace warplight::ops
