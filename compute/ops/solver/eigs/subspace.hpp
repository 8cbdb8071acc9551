#pragma once

#include "compute/cuda/dispatch/dispatcher.hpp"
#include "compute/ops/solver/eigs/kernels.hpp"

namespace warplight::ops::solver {

/// A block of vectors that closes in on the lowest eigenvalues of a symmetric matrix times `scale`.
/// A Chebyshev polynomial of the matrix damps the rest of the spectrum, and Rayleigh and Ritz's
/// method then finds the best vectors within the block. Unlike a single Lanczos vector, a block
/// finds each of several equal eigenvalues.
class Subspace {
 public:
  /// No eigenvalue of the scaled matrix lies above `top`, nor outside ±1.
  Subspace(const Dispatcher& dispatcher, const ConstCsrView& matrix, double scale, double top,
           int width);

  /// Returns how many products with the matrix it took.
  int improve(int wanted, int most_products);

  const std::vector<double>& values() const { return values_; }
  /// The length of A·v − λ·v for each vector.
  const std::vector<double>& misfits() const { return misfits_; }
  /// Copies the first vectors.
  void write(const Cells& to) const;

 private:
  Cells cells_of(const Array<double>& block) const { return {block.data(), matrix_.rows, width_}; }
  void multiply(double of_product, double of_block, double of_out) const;
  std::vector<double> products_with(const Array<double>& other) const;
  void turn(const std::vector<double>& weights);
  void orthonormalise();
  void find_best_vectors();

  const Dispatcher& dispatcher_;
  ConstCsrView matrix_;
  double scale_;
  double top_;
  int width_;
  Array<double> block_;
  Array<double> spare_;
  std::vector<double> values_;
  std::vector<double> misfits_;
};

}  // namespace warplight::ops::solver
