#pragma once

#include "compute/cuda/stream/queue.hpp"

namespace warplight::ops {

struct Extremes {
  double least = INFINITY;
  double most = -INFINITY;
};

/// Equal bins from `low` to `high`. The last includes its upper edge.
struct Bins {
  int count;
  double low;
  double high;
  double width;     ///< Of one bin.
  double per_unit;  ///< The inverse of that.

  /// -1 for a number outside them all, and for NaN.
  WARPLIGHT_PORTABLE int index_of(double value) const {
    if (!(value >= low && value <= high)) return -1;
    const double place = (value - low) * per_unit;
    int bin = place < count ? static_cast<int>(place) : count - 1;
    // Rounding can leave a number that is right on an edge in the wrong bin.
    if (bin > 0 && value < edge(bin)) --bin;
    if (bin + 1 < count && value >= edge(bin + 1)) ++bin;
    return bin;
  }

  /// One fused operation, because compilers differ in whether they would fuse two.
  WARPLIGHT_PORTABLE double edge(int bin) const { return fma(1.0 * bin, width, low); }
};

/// Of the finite samples.
Extremes launch_extremes(cuda::Queue& queue, const ConstView& in);

/// Each row of `table` gets a bin's lower edge, and then its count for each channel.
void launch_histogram(cuda::Queue& queue, const ConstView& in, const Bins& bins, const View& table);

}  // namespace warplight::ops
