#pragma once

#include "compute/ops/filter/gaussian/kernels.hpp"

namespace warplight::ops {

struct Sharpening {
  float amount;
  float threshold;  ///< In stored values.
  int colours;      ///< A channel past these is alpha, which is passed on.

  template <class Real>
  WARPLIGHT_PORTABLE Real of(Real sample, Real blurred) const {
    const Real detail = sample - blurred;
    return sample + amount * (detail - clamp_to<Real>(detail, -threshold, threshold));
  }
};

/// One of two passes over an f32 image in f64. A large amount would magnify the rounding of sums in
/// f32.
struct SharpenInF64 {
  Blur blur;
  Sharpening sharpening;
  double total;  ///< Of the weights, which are rounded.
  double* along_rows;
  bool is_second;

  WARPLIGHT_PORTABLE void operator()(int sample, int y) const {
    const ConstView& in = blur.in;
    const int x = sample / in.channels;
    const int channel = sample % in.channels;
    const auto between = [&](int row) -> double& {
      return along_rows[std::int64_t{row} * in.row_samples() + sample];
    };
    double sum = 0;
    for (int tap = 0; tap < blur.weights.taps(); ++tap) {
      const int at = inside((is_second ? y : x) + tap - blur.weights.radius,
                            is_second ? in.height : in.width, blur.border);
      if (at >= 0)
        sum += blur.weights.at[tap] *
               (is_second ? between(at) : in.row<float>(y)[at * in.channels + channel]);
    }
    const double own = in.row<float>(y)[sample];
    if (is_second) {
      blur.out.row<float>(y)[sample] =
          static_cast<float>(channel < sharpening.colours ? sharpening.of(own, sum / total) : own);
    } else {
      between(y) = sum / total;
    }
  }
};

void launch_unsharp(cuda::Queue& queue, const Blur& blur, const Sharpening& sharpening);

}  // namespace warplight::ops
