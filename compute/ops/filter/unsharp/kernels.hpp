#pragma once

#include "compute/ops/filter/gaussian/kernels.hpp"

namespace warplight::ops {

struct Sharpening {
  float amount;
  float threshold;  ///< In stored values.
  int colours;      ///< A channel past these is alpha, which is passed on.

  WARPLIGHT_PORTABLE float of(float sample, float blurred) const {
    const float detail = sample - blurred;
    return sample + amount * (detail - clamp_to(detail, -threshold, threshold));
  }
};

void launch_unsharp(cuda::Queue& queue, const Blur& blur, const Sharpening& sharpening);

}  // namespace warplight::ops
