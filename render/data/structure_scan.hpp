#pragma once

// The cellwise jobs behind structure.hpp.

#include "compute/core/parallel/atomics.hpp"
#include "render/data/cellwise.hpp"

namespace warplight::render {

struct Clear {
  double* numbers;

  WARPLIGHT_PORTABLE void operator()(int index, int /*row*/) const { numbers[index] = 0; }
};

/// Adds up neighbouring terms for one total before it touches the shared array.
class RunningTotal {
 public:
  WARPLIGHT_PORTABLE explicit RunningTotal(double* totals) : totals_(totals) {}

  WARPLIGHT_PORTABLE void add(int index, double term) {
    if (index != index_) flush();
    index_ = index;
    sum_ += term;
  }

  WARPLIGHT_PORTABLE void flush() {
    if (totals_ != nullptr && sum_ != 0) add_atomically(totals_ + index_, sum_);
    sum_ = 0;
  }

 private:
  double* totals_;
  int index_ = 0;
  double sum_ = 0;
};

/// Takes the stored elements in stretches of equal length, however long the rows are. It adds each
/// magnitude to its row and its column, and compares each element with its mirror image.
struct StructureScan {
  static constexpr int kStretch = 64;
  enum Property : std::uint8_t { kSymmetric, kHermitian, kSkew, kPattern, kPropertyCount };

  Cells from;
  std::int64_t start = 0;  ///< Where stretch 0 begins.
  std::int64_t count;
  bool is_square;
  double* row_sums;  ///< Either may be null.
  double* column_sums;
  double* breaches;  ///< For each property, above zero if it does not hold.

  /// The row of a sparse matrix's entry, which is not above `low`.
  WARPLIGHT_PORTABLE int row_of(std::int64_t entry, int low) const {
    for (int high = from.sparse.rows; high - low > 1;) {
      const int middle = low + (high - low) / 2;
      (from.sparse.offsets[middle] <= entry ? low : high) = middle;
    }
    return low;
  }

  WARPLIGHT_PORTABLE void operator()(int stretch, int /*row*/) const {
    const ConstCsrView& sparse = from.sparse;
    const bool is_dense = from.dense.data != nullptr;
    const std::int64_t first = start + std::int64_t{stretch} * kStretch;
    RunningTotal rows(row_sums);
    RunningTotal columns(column_sums);
    bool broken[kPropertyCount] = {};
    int y = 0;
    for (std::int64_t i = first; i < lesser(first + kStretch, count); ++i) {
      if (is_dense) y = static_cast<int>(i / from.dense.width);
      if (!is_dense && i >= sparse.offsets[y + 1]) y = row_of(i, y);
      const auto x = static_cast<int>(is_dense ? i % from.dense.width : sparse.columns[i]);
      const auto value = is_dense ? complex_at(from.dense.row(y), from.dense.dtype, x)
                                  : complex_at(sparse.values, sparse.dtype, i);
      const double size = modulus_of(value);
      if (!is_finite(size)) continue;
      rows.add(y, size);
      columns.add(x, size);
      if (!is_square) continue;
      const Reading mirror = from.at(y, x);
      const double real = mirror.numbers[0];
      const double imaginary = mirror.numbers[1];
      broken[kSymmetric] |= real != value.real || imaginary != value.imag;
      broken[kHermitian] |= real != value.real || imaginary != -value.imag;
      broken[kSkew] |= real != -value.real || imaginary != -value.imag;
      broken[kPattern] |= !mirror.is_stored;
    }
    rows.flush();
    columns.flush();
    for (int property = 0; property < kPropertyCount; ++property) {
      if (broken[property]) add_atomically(breaches + property, 1);
    }
  }
};

}  // namespace warplight::render
