#pragma once

#include "compute/cuda/stream/queue.hpp"

namespace warplight::ops {

/// The sums that describe each label, in a row for each label from 1 up: its area, its x, y and z,
/// and each channel of its intensity. They are whole numbers, and so exact, unless the image is
/// f32.
struct RegionSums {
  static constexpr int kGeometry = 4;
  /// As many channels as one pass over the image adds up.
  static constexpr int kAtOnce = 4;

  ConstView labels;
  int height;           ///< Of one plane.
  ConstView intensity;  ///< With no channels if there is none.
  int highest_label;
  double* sums;
  const int* numbers;  ///< What the user calls each label, or null for its own number.
  // What a row of the table has.
  bool has_z;
  double pixel_size;  ///< Its area or volume in the image's unit, or 0 if it has none.
  bool has_raw_sums;  ///< After the label, and in place of all else.

  WARPLIGHT_PORTABLE int columns() const { return kGeometry + intensity.channels; }
  WARPLIGHT_PORTABLE double* of(int label) const {
    return sums + std::int64_t{label - 1} * columns();
  }

  WARPLIGHT_PORTABLE void describe(int label, double* row) const {
    const double* own = of(label);
    *row++ = numbers != nullptr ? numbers[label - 1] : label;
    *row++ = own[0];
    for (int i = 1; i < columns(); ++i) {
      if (i != kGeometry - 1 || has_z || has_raw_sums)
        *row++ = has_raw_sums ? own[i] : own[i] / own[0];
    }
    if (pixel_size > 0 && !has_raw_sums) *row = own[0] * pixel_size;
  }
};

/// Fills the sums, which start as anything, and returns how many labels have any pixels.
int launch_region_sums(cuda::Queue& queue, const RegionSums& regions);

/// Writes a row for each label that has any pixels.
void launch_region_table(cuda::Queue& queue, const RegionSums& regions, const View& table);

}  // namespace warplight::ops
