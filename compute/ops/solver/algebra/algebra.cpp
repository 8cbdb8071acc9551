#include "compute/ops/solver/algebra/algebra.hpp"

#include <algorithm>

#include "compute/core/device.hpp"
#include "compute/core/error.hpp"

namespace warplight::ops::solver {

Matrix Algebra::allocate(DType dtype, int rows, int cols) {
  kept_.push_back(call_.temporary(Shape::matrix(dtype, rows, cols)));
  return {kept_.back().view().data, dtype, rows, cols, 1, rows};
}

std::byte* Algebra::room(std::size_t bytes) {
  constexpr int kDoublesInPiece = 128;
  const std::size_t pieces = bytes / (kDoublesInPiece * sizeof(double)) + 1;
  return allocate(DType::f64, static_cast<int>(pieces), kDoublesInPiece).data;
}

Matrix Algebra::clone(const Matrix& from, Part part, const Matrix& scales) {
  const Matrix to = allocate(from.dtype, from.rows, from.cols);
  copy({from, to, part, scales});
  return to;
}

Matrix Algebra::place(std::span<const double> numbers, int cols) {
  const Matrix to = allocate(DType::f64, static_cast<int>(numbers.size() / cols), cols);
  if (call_.device() != nullptr) {
    call_.device()->upload(to.data, std::as_bytes(numbers).data(), numbers.size_bytes());
  } else {
    std::ranges::copy(numbers, to.as<double>());
  }
  return to;
}

std::vector<double> Algebra::numbers_of(const Matrix& column) {
  std::vector<std::byte> fetched(std::size_t{1} * column.rows * size_of(column.dtype));
  Matrix on_host = column;
  if (call_.device() != nullptr) {
    call_.device()->download(fetched.data(), column.data, fetched.size());
    on_host.data = fetched.data();
  }
  std::vector<double> numbers(column.rows);
  for (int row = 0; row < column.rows; ++row) numbers[row] = on_host.at(row, 0);
  return numbers;
}

double Algebra::norm(const Matrix& matrix) {
  const MatrixScan found = scan(matrix);
  if (found.largest == 0 || std::isinf(found.largest)) return found.largest;
  if (found.largest > 1e-140 && found.largest < 1e140) return std::sqrt(found.squares);
  // The squares are out of range.
  const double scale = found.largest < 1 ? 1e200 : 1e-200;
  const Matrix scaled = clone(matrix, Part::all, place(std::vector(matrix.cols, scale)));
  return std::sqrt(scan(scaled).squares) / scale;
}

double Algebra::misfit(const Matrix& a, const Matrix& b, const Matrix& c) {
  const Matrix difference = clone(a);
  multiply(b, c, difference, -1, true);
  const double size = norm(a);
  return norm(difference) / (size > 0 ? size : 1);
}

Matrix Algebra::product(const Matrix& a, const Matrix& b) {
  const Matrix c = allocate(a.dtype, a.rows, b.cols);
  multiply(a, b, c);
  return c;
}

void Algebra::multiply(const Matrix& a, const Matrix& b, const Matrix& c, double sign, bool adds) {
  if (!c.runs_down()) return multiply(b.transposed(), a.transposed(), c.transposed(), sign, adds);
  gemm({a.running_down(), !a.runs_down(), b.running_down(), !b.runs_down(), c, a.cols, sign,
        adds ? 1.0 : 0.0});
}

SvdFactors Algebra::svd(const Matrix& a) {
  if (a.rows >= a.cols) return svd_of_tall(a);
  const SvdFactors turned = svd_of_tall(a.transposed());
  return {turned.s, turned.v, turned.u};
}

void Algebra::require_convergence(int info) {
  if (info != 0) throw Error("the decomposition did not converge; try another variant");
}

}  // namespace warplight::ops::solver
