#pragma once

#include "compute/ops/primitive/reduce/kernels.hpp"

namespace warplight::ops {

/// Sums the magnitudes of a sparse matrix's entries down each column, or across each row.
void launch_sparse_line_sums(cuda::Queue& queue, const ConstCsrView& matrix, FoldAxis axis,
                             const View& sums);

}  // namespace warplight::ops
