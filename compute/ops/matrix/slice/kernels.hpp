#pragma once

#include "compute/ops/sparse/assembly/candidates.hpp"

namespace warplight::ops {

struct MatrixWindow {
  int top;
  int left;
  int rows;
  int cols;
};

/// The entries of a sparse matrix that lie in a window, moved to its corner.
struct WindowEntries {
  ConstCsrView matrix;
  MatrixWindow window;

  WARPLIGHT_PORTABLE std::int64_t first_in(int row) const {
    return matrix.offsets[window.top + row];
  }

  WARPLIGHT_PORTABLE Candidate at(std::int64_t entry) const {
    if (entry < first_in(0) || entry >= first_in(window.rows)) return {};
    const int column = matrix.columns[entry] - window.left;
    if (column < 0 || column >= window.cols) return {};
    return {column, complex_at(matrix.values, matrix.dtype, entry)};
  }
};

/// Copies between matrices of one size and type, whose strides may differ.
void launch_copy_window(cuda::Queue& queue, const ConstView& in, const View& out);

/// The matrix if its rows start on 16 bytes, and otherwise a copy whose rows do.
ConstView with_aligned_rows(cuda::Queue& queue, const ConstView& matrix);

}  // namespace warplight::ops
