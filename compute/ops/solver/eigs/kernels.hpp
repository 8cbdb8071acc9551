#pragma once

// A block of vectors is a table with a column for each. Neighbouring threads then share a row of
// the matrix, and read neighbouring numbers of the block.

#include "compute/ops/solver/entries.hpp"
#include "compute/ops/table/cells.hpp"

namespace warplight::ops::solver {

/// Gershgorin's bounds on the eigenvalues, and what makes a matrix unfit.
struct BoundSpectrum {
  struct Total {
    double least = HUGE_VAL;
    double most = -HUGE_VAL;
    bool is_finite = true;
    bool is_symmetric = true;

    WARPLIGHT_PORTABLE void merge(const Total& other) {
      least = lesser(least, other.least);
      most = greater(most, other.most);
      is_finite = is_finite && other.is_finite;
      is_symmetric = is_symmetric && other.is_symmetric;
    }
  };

  ConstCsrView matrix;

  WARPLIGHT_PORTABLE void operator()(Total& total, Cell at) const {
    const double diagonal = element_at(matrix, at.row, at.row);
    double radius = 0;
    double lopsided = 0;
    for (int entry = matrix.offsets[at.row]; entry < matrix.offsets[at.row + 1]; ++entry) {
      const int column = matrix.columns[entry];
      const double value = reinterpret_cast<const double*>(matrix.values)[entry];
      radius += column != at.row ? std::fabs(value) : 0;
      lopsided += std::fabs(value - element_at(matrix, column, at.row));
    }
    total.merge({diagonal - radius, diagonal + radius, std::isfinite(diagonal + radius),
                 lopsided <= 1e-13 * (radius + std::fabs(diagonal))});
  }
};

struct ScatterBlock {
  std::uint64_t seed;
  Cells block;

  WARPLIGHT_PORTABLE void operator()(Cell at) const {
    block.at(at.row, at.column) = hashed_fraction(seed + at.column, at.row) - 0.5;
  }
};

/// out = of_product·A·block + of_block·block + of_out·out: one term of Chebyshev's recurrence.
struct MultiplyBlock {
  ConstCsrView matrix;
  Cells block;
  double of_product;
  double of_block;
  double of_out;
  Cells out;

  WARPLIGHT_PORTABLE void operator()(Cell at) const {
    const auto* values = reinterpret_cast<const double*>(matrix.values);
    double sum = 0;
    for (int entry = matrix.offsets[at.row]; entry < matrix.offsets[at.row + 1]; ++entry)
      sum += values[entry] * block.at(matrix.columns[entry], at.column);
    double& result = out.at(at.row, at.column);
    result = of_product * sum + of_block * block.at(at.row, at.column) +
             (of_out != 0 ? of_out * result : 0);
  }
};

/// Each of out's columns is a weighted sum of the block's.
struct TurnBlock {
  Cells block;
  const double* weights;  ///< For each column of out.
  Cells out;

  WARPLIGHT_PORTABLE void operator()(Cell at) const {
    double sum = 0;
    for (int i = 0; i < block.columns; ++i)
      sum += weights[at.column * block.columns + i] * block.at(at.row, i);
    out.at(at.row, at.column) = sum;
  }
};

/// The product of each column of one block with each of another.
struct MultiplyColumns {
  using Total = Sums<1>;

  Cells left;
  Cells right;

  WARPLIGHT_PORTABLE void operator()(Total& total, Cell at) const {
    total.of[0] +=
        left.at(at.row, at.column / right.columns) * right.at(at.row, at.column % right.columns);
  }
};

/// The squared length of A·v − λ·v, for each column.
struct MeasureMisfit {
  using Total = Sums<1>;

  Cells block;
  Cells product;
  const double* values;

  WARPLIGHT_PORTABLE void operator()(Total& total, Cell at) const {
    const double misfit =
        product.at(at.row, at.column) - values[at.column] * block.at(at.row, at.column);
    total.of[0] += misfit * misfit;
  }
};

}  // namespace warplight::ops::solver
