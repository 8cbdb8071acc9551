#pragma once

#include "compute/core/value/view.hpp"

namespace warplight::ops::solver {

/// Where an element of a sparse matrix is stored, or -1.
WARPLIGHT_PORTABLE int entry_at(const ConstCsrView& matrix, int row, int column) {
  const int entry = matrix.first_entry_from(row, column);
  return entry < matrix.offsets[row + 1] && matrix.columns[entry] == column ? entry : -1;
}

/// An element of a sparse f64 matrix.
WARPLIGHT_PORTABLE double element_at(const ConstCsrView& matrix, int row, int column) {
  const int entry = entry_at(matrix, row, column);
  return entry < 0 ? 0 : reinterpret_cast<const double*>(matrix.values)[entry];
}

}  // namespace warplight::ops::solver
