#pragma once

#include "compute/ops/measure/regions/description.hpp"
#include "compute/ops/measure/regions/outline.hpp"

namespace warplight::ops {

struct RegionTally {
  int present = 0;          ///< How many labels have any pixels.
  int highest = 0;          ///< Of those.
  bool has_others = false;  ///< Whether any label has no row, which leaves the rest unfinished.
};

// These fill the sums but for the outlines, and `bits` unless they have no words.
RegionTally sum_regions_on_cpu(const RegionSums& regions, const RimBits& bits);
RegionTally launch_region_sums(cuda::Queue& queue, const RegionSums& regions, const RimBits& bits);

/// Writes a row for each label that has any pixels.
void launch_region_table(cuda::Queue& queue, const RegionRow& describe, const View& table);

}  // namespace warplight::ops
