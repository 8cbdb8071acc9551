#pragma once

#include "compute/ops/learning/examples/kernels.hpp"

namespace warplight::ops {

/// Weighted sums of a row's terms: one for each output.
struct LinearModel {
  const DesignTerm* terms;
  int term_count;
  const double* weights;  ///< Output after output.
  int outputs;
  const double* classes;  ///< Null for a regression.

  WARPLIGHT_PORTABLE double output(const double* row, int which) const {
    double sum = 0;
    for (int i = 0; i < term_count; ++i) sum += weights[which * term_count + i] * terms[i].of(row);
    return sum;
  }

  /// Two classes have one output, whose sign decides. More have one each.
  WARPLIGHT_PORTABLE double predict(const double* row) const {
    double highest = output(row, 0);
    if (classes == nullptr) return highest;
    if (outputs == 1) return classes[highest > 0 ? 1 : 0];
    int best = 0;
    for (int which = 1; which < outputs; ++which) {
      const double value = output(row, which);
      if (value > highest) best = which;
      highest = greater(highest, value);
    }
    return classes[best];
  }
};

struct PredictRow {
  ConstCells table;
  LinearModel model;
  double* predictions;

  WARPLIGHT_PORTABLE void operator()(int row) const {
    predictions[row] = model.predict(table.row(row));
  }
};

struct ProjectRow {
  ConstCells table;
  LinearModel model;
  Cells out;

  WARPLIGHT_PORTABLE void operator()(Cell at) const {
    out.at(at.row, at.column) = model.output(table.row(at.row), at.column);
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
