#pragma once

#include <climits>

#include "compute/cuda/dispatch/body.hpp"
#include "compute/ops/measure/label/kernels.hpp"

namespace warplight::ops {

/// Labels the holes of a mask: the parts of its background that do not reach the edge.
inline Labelling holes_of(const ConstView& mask, int* labels) {
  return {.mask = {mask, true}, .labels = labels, .diagonals = false, .clear_border = true};
}

/// `out` is u8.
void launch_fill_holes(cuda::Queue& queue, const ConstView& mask, const View& out);

/// For each hole among labels, the label around it. It starts as 0.
struct FindOwners {
  static constexpr int kSeveral = INT_MIN;

  Mask labels;
  const int* holes;
  int* owners;

  WARPLIGHT_PORTABLE void operator()(Cell cell) const {
    const int hole = holes[cell.row * labels.pixels.width + cell.column];
    for (int side = 0; hole != 0 && side < 4; ++side) {
      const int step = side % 2 * 2 - 1;
      const int key =
          labels.key_at(cell.column + (side < 2 ? step : 0), cell.row + (side < 2 ? 0 : step));
      if (key == 0) continue;
      const int before = swap_if_equal(owners + hole, 0, key);
      if (before != 0 && before != key) store_atomically(owners + hole, kSeveral);
    }
  }
};

/// A gap between several objects is no hole of any, and stays.
struct PaintOwners {
  FindOwners found;
  int* out;

  WARPLIGHT_PORTABLE void operator()(Cell cell) const {
    const int pixel = cell.row * found.labels.pixels.width + cell.column;
    const int owner = found.owners[found.holes[pixel]];
    const bool fills = owner != 0 && owner != FindOwners::kSeveral;
    out[pixel] = fills ? owner : found.labels.key_at(cell.column, cell.row);
  }
};

}  // namespace warplight::ops
