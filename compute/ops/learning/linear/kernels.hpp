#pragma once

#include "compute/ops/learning/examples/kernels.hpp"

namespace warplight::ops {

/// Weighted sums of a row's terms: one for each output.
struct LinearModel {
  const DesignTerm* terms;
  int term_count;
  const double* weights;  ///< Output after output.
  int outputs;

  WARPLIGHT_PORTABLE double output(const double* row, int which) const {
    double sum = 0;
    for (int i = 0; i < term_count; ++i) sum += weights[which * term_count + i] * terms[i].of(row);
    return sum;
  }
};

/// Sums the squared hinge loss, and marks the rows that have any: those within the margin.
struct FindViolations {
  using Total = Sums<1>;

  ConstCells table;
  LinearModel model;
  DesignTerm label;  ///< 1 or -1.
  const std::uint8_t* roles;
  std::uint8_t* violates;

  WARPLIGHT_PORTABLE void operator()(Total& loss, Cell at) const {
    const double* row = table.row(at.row);
    const double slack =
        roles[at.row] == kTraining ? greater(1 - label.of(row) * model.output(row, 0), 0.0) : 0;
    violates[at.row] = slack > 0 ? 1 : 0;
    loss.of[0] += slack * slack;
  }
};

}  // namespace warplight::ops
