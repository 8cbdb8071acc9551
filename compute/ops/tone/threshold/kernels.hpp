#pragma once

#include "compute/ops/tone/pointwise/job.hpp"

namespace warplight::ops::tone {

/// NaN is on neither side, so it is never in a mask.
template <class Real>
WARPLIGHT_PORTABLE bool is_selected(Real value, Real level, bool inverts) {
  return inverts ? value <= level : value > level;
}

struct Cut : SampleFunction {
  static constexpr bool kWantsStored = true;

  float level;
  bool inverts;

  WARPLIGHT_PORTABLE float operator()(const Sample& sample) const {
    return is_selected(sample.value, level, inverts) ? 1 : 0;
  }
};

inline constexpr int kMostAdaptiveRadius = 512;

/// Compares each pixel of a one-channel image with the mean of the square around it. The sums are
/// f64, in which those of integers are exact however far they slide.
struct AdaptiveCut {
  ConstView in;
  View out;
  int radius;
  double area;
  double margin;  ///< What is taken from the sum: the offset in stored values, times the area.
  bool inverts;

  /// What a pixel adds to the sums. The rows at the edges repeat.
  template <class T>
  WARPLIGHT_PORTABLE double term(int x, int y) const {
    const T value = in.row<T>(clamp_to(y, 0, in.height - 1))[x];
    return std::is_integral_v<T> || is_finite(value) ? value : 0;
  }

  template <class T>
  WARPLIGHT_PORTABLE void decide(int x, int y, double sum) const {
    out.row<std::uint8_t>(y)[x] =
        is_selected(in.row<T>(y)[x] * area, sum - margin, inverts) ? 255 : 0;
  }
};

void launch_adaptive_cut(cuda::Queue& queue, const AdaptiveCut& cut);

}  // namespace warplight::ops::tone
