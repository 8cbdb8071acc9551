#include "compute/ops/solver/direct/eigen.hpp"

#define EIGEN_DONT_PARALLELIZE
#include <memory>

#include <Eigen/SparseCholesky>
#include <Eigen/SparseLU>

namespace warplight::ops::solver {
namespace {

using ByColumns = Eigen::SparseMatrix<double>;

template <class Factors>
SparseInverse inverse_by(const ByColumns& matrix) {
  const auto factors = std::make_shared<const Factors>(matrix);
  if (factors->info() != Eigen::Success) return nullptr;
  return [factors](double* column) {
    Eigen::Map<Eigen::VectorXd> b(column, factors->rows());
    const Eigen::VectorXd x = factors->solve(b);
    b = x;
  };
}

}  // namespace

SparseInverse factorise_with_eigen(const ConstCsrView& matrix, bool is_symmetric) {
  const ByColumns by_columns = Eigen::Map<const Eigen::SparseMatrix<double, Eigen::RowMajor>>(
      matrix.rows, matrix.cols, matrix.entries, matrix.offsets, matrix.columns,
      reinterpret_cast<const double*>(matrix.values));
  if (is_symmetric) {
    if (SparseInverse inverse = inverse_by<Eigen::SimplicialLLT<ByColumns>>(by_columns)) {
      return inverse;
    }
  }
  return inverse_by<Eigen::SparseLU<ByColumns>>(by_columns);
}

}  // namespace warplight::ops::solver
