#pragma once

#include "compute/core/operation/call.hpp"
#include "compute/ops/filter/convolve/kernels.hpp"

namespace warplight::ops {

/// `stencil` is on the call's first input. `weights` are row by row.
void apply_stencil(const Call& call, const Stencil& stencil, float* weights);

}  // namespace warplight::ops
