#pragma once

// Cases for the solvers, and plain f64 arithmetic with which their results are judged.

#include "compute/ops/common/cases.hpp"

namespace warplight::ops::solver {

using ElementFunction = std::function<double(int, int)>;

/// A number from -1 to 1 that depends only on the arguments.
double noise_at(int row, int column, std::uint64_t seed = 1);

/// A host matrix with the elements `element(row, column)`.
Value dense_matrix_with(const Shape& shape, const ElementFunction& element);

/// Symmetric noise, with `shift` added along the diagonal.
Value symmetric_noise(DType dtype, int side, double shift);

/// A case for each awkward side in f32 and f64, with the inputs `make(dtype, side)`.
TestCases square_cases(const std::function<std::vector<Value>(DType, int)>& make);

/// Sparse systems whose diagonal dominates, with and without b, for each of `settings`. Those that
/// are complex are Hermitian in place of symmetric.
TestCases sparse_system_cases(const std::vector<std::string>& settings, bool symmetric,
                              bool with_complex = true);

/// A small host matrix, as a function.
struct Elements {
  int rows;
  int cols;
  ElementFunction at;

  Elements transposed() const;
  /// Its magnitude; infinite for NaN.
  double largest() const;
};

Elements elements_of(const Value& dense);
/// The same, with a complex number's parts side by side.
Elements parts_of(const Value& dense);
Elements diagonal_of(const Value& column);
Elements operator*(const Elements& a, const Elements& b);

/// The largest difference, as a share of the largest element of `expected`.
double mismatch(const Elements& got, const Elements& expected);
/// How far the columns are from being orthonormal.
double skewness(const Elements& q);
/// The largest element above the diagonal.
double above_diagonal(const Elements& matrix);

/// ‖b − A·x‖ / ‖b‖ for a trial of a sparse solver.
double sparse_residual(const Trial& trial);

}  // namespace warplight::ops::solver
