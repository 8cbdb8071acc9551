#pragma once

#include "compute/cuda/dispatch/body.hpp"

namespace warplight::ops {

/// A table's numbers, row after row.
template <class Number>
struct BasicCells {
  Number* data = nullptr;
  int rows = 0;
  int columns = 0;

  WARPLIGHT_PORTABLE Number* row(int index) const { return data + std::int64_t{index} * columns; }
  WARPLIGHT_PORTABLE Number& at(int index, int column) const { return row(index)[column]; }
  double bytes() const { return 8.0 * rows * columns; }
};

using Cells = BasicCells<double>;
using ConstCells = BasicCells<const double>;

inline Cells cells_of(const View& view) { return {view.row<double>(0), view.height, view.width}; }
inline ConstCells cells_of(const ConstView& view) {
  return {view.row<double>(0), view.height, view.width};
}

}  // namespace warplight::ops
