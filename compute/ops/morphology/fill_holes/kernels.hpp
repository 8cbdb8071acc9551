#pragma once

#include "compute/ops/measure/label/kernels.hpp"

namespace warplight::ops {

/// Labels the holes of a mask: the parts of its background that do not reach the edge.
inline Labelling holes_of(const ConstView& mask, int* labels) {
  return {.mask = {mask, true}, .labels = labels, .diagonals = false, .clear_border = true};
}

/// `out` is u8.
void launch_fill_holes(cuda::Queue& queue, const ConstView& mask, const View& out);

}  // namespace warplight::ops
