#define EIGEN_DONT_PARALLELIZE
#include <Eigen/OrderingMethods>

#include "compute/ops/sparse/reorder/fill.hpp"

namespace warplight::ops {

std::vector<int> minimum_degree_order(const ConstCsrView& matrix) {
  // Eigen takes a row that lacks its diagonal entry for a dense one.
  using Pattern = Eigen::SparseMatrix<float, Eigen::ColMajor, std::int64_t>;
  const std::vector<float> ones(matrix.entries, 1);
  Pattern pattern(matrix.rows, matrix.cols);
  pattern.setIdentity();
  pattern += Pattern(Eigen::Map<const Eigen::SparseMatrix<float>>(
      matrix.rows, matrix.cols, matrix.entries, matrix.offsets, matrix.columns, ones.data()));
  Eigen::AMDOrdering<std::int64_t>::PermutationType order;
  Eigen::AMDOrdering<std::int64_t>()(pattern, order);
  return {order.indices().begin(), order.indices().end()};
}

}  // namespace warplight::ops
