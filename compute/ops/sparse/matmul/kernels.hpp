#pragma once

#include "compute/ops/sparse/assembly/candidates.hpp"

namespace warplight::ops {

/// A sparse and a dense matrix, and their dense product. All are of one type.
struct MixedProduct {
  ConstCsrView sparse;
  ConstView dense;
  View out;

  double sparse_bytes() const {
    return (4.0 + size_of(sparse.dtype)) * sparse.entries + 4.0 * sparse.rows;
  }
};

// Sparse × dense.
void launch_spmm_threads(cuda::Queue& queue, const MixedProduct& product);
void sparse_times_dense_with_cusparse(cuda::Queue& queue, const MixedProduct& product);
void sparse_times_dense_with_eigen(const MixedProduct& product);

// The same where the dense matrix is one column.
void launch_spmv_warps(cuda::Queue& queue, const MixedProduct& product);
void launch_spmv_ell(cuda::Queue& queue, const MixedProduct& product);
void launch_spmv_balanced(cuda::Queue& queue, const MixedProduct& product);

// Dense × sparse.
void dense_times_sparse_with_cusparse(cuda::Queue& queue, const MixedProduct& product);
void dense_times_sparse_with_eigen(const MixedProduct& product);

// Sparse × sparse.
void sparse_product_with_cusparse(cuda::Queue& queue, const ConstCsrView& a, const ConstCsrView& b,
                                  const SparseMaker& maker);
void sparse_product_with_eigen(const ConstCsrView& a, const ConstCsrView& b,
                               const SparseMaker& maker);

/// A place along the list in which each row's entries are followed by that row's end. Equal
/// stretches of this list are equal work, whether rows are long, short or empty.
struct PathPoint {
  int row;
  int entry;
};

WARPLIGHT_PORTABLE PathPoint path_point(const ConstCsrView& matrix, std::int64_t position) {
  const int row = row_holding(position, matrix.rows + 1,
                              [&](int r) { return std::int64_t{matrix.offsets[r]} + r; });
  return {row, static_cast<int>(lesser<std::int64_t>(position - row, matrix.entries))};
}

}  // namespace warplight::ops
