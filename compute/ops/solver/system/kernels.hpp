#pragma once

// A complex system as a real one of twice the size: each number a + bi becomes the block
// [a −b; b a], and each unknown its two parts. A Hermitian matrix so becomes a symmetric one, and
// lengths of vectors stay as they are.

#include "compute/core/value/complex.hpp"
#include "compute/cuda/dispatch/body.hpp"
#include "compute/ops/solver/entries.hpp"

namespace warplight::ops::solver {

struct SpreadRow {
  ConstCsrView matrix;
  ConstView b;  ///< With no data for A·1.
  /// Turns each equation so that its diagonal element is real. That changes neither x nor the
  /// residual's length, and lets the real diagonal stand for the complex one.
  bool turns;
  CsrView real_matrix;
  View real_b;

  WARPLIGHT_PORTABLE void operator()(int row) const {
    using Number = ComplexNumber<double>;
    const int first = matrix.offsets[row];
    const int count = matrix.offsets[row + 1] - first;
    const int diagonal = turns ? entry_at(matrix, row, row) : -1;
    const Number pivot =
        diagonal >= 0 ? complex_at(matrix.values, matrix.dtype, diagonal) : Number{};
    const double size = modulus_of(pivot);
    const Number turn = size > 0 ? Number{pivot.real / size, -pivot.imag / size} : Number{1, 0};
    real_matrix.offsets[2 * row] = 4 * first;
    real_matrix.offsets[2 * row + 1] = 4 * first + 2 * count;
    if (row + 1 == matrix.rows) real_matrix.offsets[2 * row + 2] = real_matrix.entries;
    auto* values = reinterpret_cast<double*>(real_matrix.values);
    Number sum{};
    for (int i = 0; i < count; ++i) {
      const Number element = turn * complex_at(matrix.values, matrix.dtype, first + i);
      const double block[] = {element.real, -element.imag, element.imag, element.real};
      for (int part = 0; part < 4; ++part) {
        const int entry = 4 * first + part / 2 * 2 * count + 2 * i + part % 2;
        real_matrix.columns[entry] = 2 * matrix.columns[first + i] + part % 2;
        values[entry] = block[part];
      }
      sum += element;
    }
    for (int column = 0; column < real_b.width; ++column) {
      const Number own = b.data != nullptr ? turn * complex_at(b.row(row), b.dtype, column) : sum;
      real_b.row<double>(2 * row)[column] = own.real;
      real_b.row<double>(2 * row + 1)[column] = own.imag;
    }
  }
};

struct JoinParts {
  ConstView real_x;
  View x;

  WARPLIGHT_PORTABLE void operator()(Cell at) const {
    x.row<ComplexNumber<double>>(at.row)[at.column] = {
        real_x.row<double>(2 * at.row)[at.column], real_x.row<double>(2 * at.row + 1)[at.column]};
  }
};

}  // namespace warplight::ops::solver
