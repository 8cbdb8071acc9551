#pragma once

// Histograms of one-channel images, where the variant runs.

#include "compute/core/operation/call.hpp"
#include "compute/ops/tone/histogram/kernels.hpp"

namespace warplight::ops::tone {

ValueRange range_of(Call& call, const ConstView& image);

/// `most` bins over a range, or one for each integer in it if those are fewer.
Bins bins_over(ValueRange range, DType dtype, int most);

/// A matrix with a row of Counts for each tile.
Storage count_values(Call& call, const Tiling& tiling);

}  // namespace warplight::ops::tone
