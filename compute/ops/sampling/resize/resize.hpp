#pragma once

#include "compute/ops/sampling/resize/kernels.hpp"
#include "compute/ops/sampling/warp/warp.hpp"

namespace warplight::ops::sampling {

/// Throws Error if the result would be too large.
Axes axes_of(const Request& request);

void resize_on_cpu(const Resize& resize);

}  // namespace warplight::ops::sampling
