#pragma once

#include "compute/ops/measure/regions/description.hpp"
#include "compute/ops/measure/regions/outline.hpp"

namespace warplight::ops {

/// Fills the sums but for the outlines, and returns how many labels have any
/// pixels.
int launch_region_sums(cuda::Queue& queue, const RegionSums& regions);

void launch_rim_bits(cuda::Queue& queue, const RimBits& bits);

/// Writes a row for each label that has any pixels.
void launch_region_table(cuda::Queue& queue, const RegionRow& describe, const View& table);

}  // namespace warplight::ops
