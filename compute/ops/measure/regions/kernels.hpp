#pragma once

#include "compute/cuda/stream/queue.hpp"

namespace warplight::ops {

/// The sums that describe each label, in a row for each label from 1 up: its area, its x and y, and
/// each channel of its intensity. They are whole numbers, and so exact, unless the image is f32.
struct RegionSums {
  static constexpr int kGeometry = 3;
  /// As many channels as one pass over the image adds up.
  static constexpr int kAtOnce = 4;

  ConstView labels;
  ConstView intensity;  ///< With no channels if there is none.
  int highest_label;
  double* sums;
  const int* numbers;  ///< What the user calls each label, or null for its own number.
  double pixel_area;   ///< In the image's unit, or 0 if it has none.

  WARPLIGHT_PORTABLE int columns() const { return kGeometry + intensity.channels; }
  WARPLIGHT_PORTABLE double* of(int label) const {
    return sums + std::int64_t{label - 1} * columns();
  }

  WARPLIGHT_PORTABLE void describe(int label, double* row) const {
    row[0] = numbers != nullptr ? numbers[label - 1] : label;
    row[1] = of(label)[0];
    for (int i = 1; i < columns(); ++i) row[i + 1] = of(label)[i] / of(label)[0];
    if (pixel_area > 0) row[columns() + 1] = of(label)[0] * pixel_area;
  }
};

/// Fills the sums, which start as anything, and returns how many labels have any pixels.
int launch_region_sums(cuda::Queue& queue, const RegionSums& regions);

/// Writes a row for each label that has any pixels.
void launch_region_table(cuda::Queue& queue, const RegionSums& regions, const View& table);

}  // namespace warplight::ops
