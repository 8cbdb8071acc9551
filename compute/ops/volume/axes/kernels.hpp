#pragma once

#include "compute/core/value/tile.hpp"
#include "compute/cuda/dispatch/body.hpp"

namespace warplight::ops::volume {

enum class Flattening : std::uint8_t { max, mean, sum };

/// Folds one tile of a stack along an axis, into one tile of the result. Where the axis is Y or X,
/// the result's rows are the stack's planes.
struct Project {
  ConstView in;
  Tile from;
  View out;
  Tile to;
  View totals;  ///< f64, like `out`. It is needed only if the axis runs through several tiles.
  Dimension axis;
  int length;  ///< Of the whole axis.
  Flattening what;

  WARPLIGHT_PORTABLE void operator()(int sample, int row) const {
    using enum Dimension;
    int time = to.times.first + row / to.rows.count / to.planes.count;
    int plane = to.planes.first + row / to.rows.count % to.planes.count;
    int line = to.rows.first + row % to.rows.count;
    int column = sample / out.channels;
    if (axis == y || axis == x) plane = line;
    if (axis == x) line = column, column = 0;
    // From here on they count within `from`.
    time = axis == t ? 0 : time - from.times.first;
    plane = axis == z ? 0 : plane - from.planes.first;
    line = axis == y ? 0 : line - from.rows.first;
    if (time < 0 || time >= from.times.count || plane < 0 || plane >= from.planes.count ||
        line < 0 || line >= from.rows.count)
      return;

    const Span along = axis == t   ? from.times
                       : axis == z ? from.planes
                       : axis == y ? from.rows
                                   : Span{0, length};
    const int rows_apart = axis == t   ? from.planes.count * from.rows.count
                           : axis == z ? from.rows.count
                           : axis == y ? 1
                                       : 0;
    const int samples_apart = axis == x ? in.channels : axis == c ? 1 : 0;
    const int first_row = (time * from.planes.count + plane) * from.rows.count + line;
    const int first_sample = column * in.channels + sample % out.channels;
    double total = along.first > 0           ? totals.row<double>(row)[sample]
                   : what == Flattening::max ? -HUGE_VAL
                                             : 0;
    for (int i = 0; i < along.count; ++i) {
      const auto value = number_at<double>(in.row(first_row + i * rows_apart), in.dtype,
                                           first_sample + i * samples_apart);
      total = what != Flattening::max              ? total + value
              : value > total || std::isnan(value) ? value
                                                   : total;
    }
    if (along.first + along.count < length) {
      totals.row<double>(row)[sample] = total;
    } else {
      set_number(out.row(row), out.dtype, sample,
                 what == Flattening::mean ? total / length : total);
    }
  }
};

}  // namespace warplight::ops::volume
