#pragma once

#include "compute/core/value/tile.hpp"
#include "compute/cuda/dispatch/body.hpp"

namespace warplight::ops {

struct PaintedSpan {
  int first;
  int end;
  int value;
  int time;  ///< Negative for all, as the next is.
  int plane;
};

/// One item is a row of a tile, since a later span covers an earlier one. Strokes are thin, so that
/// is little work.
struct PaintRow {
  const PaintedSpan* spans;
  const int* starts;  ///< Of the spans of each row of a plane.
  Tile tile;
  View out;

  WARPLIGHT_PORTABLE void operator()(int row) const {
    const int y = tile.rows.first + row % tile.rows.count;
    const int plane = tile.planes.first + row / tile.rows.count % tile.planes.count;
    const int time = tile.times.first + row / tile.rows.count / tile.planes.count;
    for (int i = starts[y]; i < starts[y + 1]; ++i) {
      const PaintedSpan span = spans[i];
      if ((span.time >= 0 && span.time != time) || (span.plane >= 0 && span.plane != plane))
        continue;
      for (int x = span.first; x < span.end; ++x)
        out.set(x, row, 0, static_cast<double>(span.value));
    }
  }
};

}  // namespace warplight::ops
