#pragma once

#include "compute/ops/sparse/assembly/candidates.hpp"

namespace warplight::ops {

/// A candidate, or zero if its modulus is at most `threshold`.
WARPLIGHT_PORTABLE Candidate unless_within(double threshold, const Candidate& candidate) {
  return modulus_of(candidate.value) <= threshold ? Candidate{} : candidate;
}

/// Every element of a dense matrix.
struct DenseElements {
  ConstView matrix;
  double threshold;

  WARPLIGHT_PORTABLE std::int64_t first_in(int row) const {
    return std::int64_t{row} * matrix.width;
  }
  WARPLIGHT_PORTABLE Candidate at(std::int64_t number) const {
    return unless_within(threshold, {static_cast<int>(number % matrix.width),
                                     complex_at(matrix.data, matrix.dtype, number)});
  }
};

/// Every entry of a sparse one.
struct StoredEntries {
  ConstCsrView matrix;
  double threshold;

  WARPLIGHT_PORTABLE std::int64_t first_in(int row) const { return matrix.offsets[row]; }
  WARPLIGHT_PORTABLE Candidate at(std::int64_t entry) const {
    return unless_within(threshold,
                         {matrix.columns[entry], complex_at(matrix.values, matrix.dtype, entry)});
  }
};

void launch_scatter(cuda::Queue& queue, const ConstCsrView& in, const View& out);

}  // namespace warplight::ops
