#pragma once

#include "compute/ops/sparse/assembly/candidates.hpp"

namespace warplight::ops {

/// Each entry of a sparse matrix, times what is at its place in another matrix, or times a number.
struct EntryProducts {
  ConstCsrView matrix;
  ConstCsrView sparse_factor;  ///< Used if it has offsets.
  ConstView dense_factor;      ///< Used if it has data.
  double value;

  WARPLIGHT_PORTABLE std::int64_t first_in(int row) const { return matrix.offsets[row]; }

  WARPLIGHT_PORTABLE Candidate at(std::int64_t entry) const {
    const int column = matrix.columns[entry];
    ComplexNumber<double> factor{value, 0};
    if (dense_factor.data != nullptr) {
      factor = complex_at(dense_factor.row(row_of_entry(matrix, entry)), matrix.dtype, column);
    } else if (sparse_factor.offsets != nullptr) {
      const int row = row_of_entry(matrix, entry);
      const int twin = sparse_factor.first_entry_from(row, column);
      if (twin == sparse_factor.offsets[row + 1] || sparse_factor.columns[twin] != column)
        return {};
      factor = complex_at(sparse_factor.values, matrix.dtype, twin);
    }
    return {column, complex_at(matrix.values, matrix.dtype, entry) * factor};
  }
};

}  // namespace warplight::ops
