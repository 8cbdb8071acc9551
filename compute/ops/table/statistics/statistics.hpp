#pragma once

#include "compute/ops/table/statistics/kernels.hpp"
#include "compute/ops/table/tables.hpp"

namespace warplight::ops {

/// Of some columns of the first input.
std::vector<ColumnMoments> moments_of(const Dispatcher& dispatcher, const std::vector<int>& columns,
                                      const RowChoice& rows = {});

/// The same for other cells, which lie where `dispatcher` works.
std::vector<ColumnMoments> moments_of(const Dispatcher& dispatcher, const ConstCells& table,
                                      const std::vector<int>& columns, const RowChoice& rows);

/// A small square matrix on the host.
struct SquareMatrix {
  int side = 0;
  std::vector<double> numbers = std::vector<double>(static_cast<std::size_t>(side) * side);

  double& operator()(int row, int column) { return numbers[row * side + column]; }
  double operator()(int row, int column) const { return numbers[row * side + column]; }
};

/// The sum over some rows of the first input of each product of two terms.
SquareMatrix gram_of(const Dispatcher& dispatcher, const std::vector<DesignTerm>& terms,
                     const RowChoice& rows = {});
/// The same for other cells, which lie where `dispatcher` works.
SquareMatrix gram_of(const Dispatcher& dispatcher, const ConstCells& table,
                     const std::vector<DesignTerm>& terms, const RowChoice& rows);

}  // namespace warplight::ops
