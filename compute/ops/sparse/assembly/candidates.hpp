#pragma once

// A sparse matrix is assembled from a list of candidates, numbered row after row and by ascending
// column. Those that are not zero become its entries. A list is a type with:
//
//   first_in(row)  the number of a row's first candidate, or past the last row, their count
//   at(number)     a Candidate
//
// Since every candidate is independent, the work is even however uneven the rows are.

#include <functional>

#include "compute/core/value/complex.hpp"
#include "compute/cuda/dispatch/body.hpp"

namespace warplight::ops {

struct Candidate {
  int column;
  ComplexNumber<double> value;

  WARPLIGHT_PORTABLE bool is_kept() const { return value.real != 0 || value.imag != 0; }
};

/// The last of `rows` rows that starts at or before `number`, given `first_in(row)`.
template <class FirstIn>
WARPLIGHT_PORTABLE int row_holding(std::int64_t number, int rows, const FirstIn& first_in) {
  return bisect(1, rows, [&](int row) { return first_in(row) <= number; }) - 1;
}

WARPLIGHT_PORTABLE int row_of_entry(const ConstCsrView& matrix, std::int64_t entry) {
  return row_holding(entry, matrix.rows, [&](int row) { return matrix.offsets[row]; });
}

/// Which candidates are kept, in groups of 32: a bit for each, and how many precede each group.
/// There is always a group after the last candidate.
struct KeptCandidates {
  static constexpr int kGroup = 32;

  std::uint32_t* masks;
  std::int64_t* before;

  static std::int64_t groups_for(std::int64_t count) { return count / kGroup + 1; }

  WARPLIGHT_PORTABLE bool holds(std::int64_t number) const {
    return (masks[number / kGroup] >> number % kGroup & 1) != 0;
  }

  /// How many kept candidates precede one, which is its place among the entries.
  WARPLIGHT_PORTABLE int place_of(std::int64_t number) const {
    const std::uint32_t earlier = masks[number / kGroup] & ((1U << number % kGroup) - 1);
#ifdef __CUDA_ARCH__
    return static_cast<int>(before[number / kGroup]) + __popc(earlier);
#else
    return static_cast<int>(before[number / kGroup]) + __builtin_popcount(earlier);
#endif
  }
};

WARPLIGHT_PORTABLE void set_entry(const CsrView& matrix, int place, const Candidate& candidate) {
  matrix.columns[place] = candidate.column;
  set_complex(matrix.values, matrix.dtype, place, candidate.value);
}

/// Allocates the result once its number of entries is known.
using SparseMaker = std::function<CsrView(std::int64_t entries)>;

/// Defined in assemble.cuh, and instantiated beside each list.
template <class List>
void launch_assembly(cuda::Queue& queue, const List& list, std::int64_t count,
                     const SparseMaker& maker);

}  // namespace warplight::ops
