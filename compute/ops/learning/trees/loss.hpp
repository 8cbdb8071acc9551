#pragma once

// What both our trees and XGBoost's are asked to do.

#include "compute/ops/learning/examples/kernels.hpp"

namespace warplight::ops {

struct LossSlope {
  float gradient;
  float curvature;
};

/// Each row has a margin for each output: the sum of its leaves' values.
struct Objective {
  enum class Loss : std::uint8_t { squared, logistic, softmax };

  Loss loss;
  int outputs;  ///< One for a regression and for two classes, and otherwise one for each.

  WARPLIGHT_PORTABLE int highest(const float* margins) const {
    int best = 0;
    for (int output = 1; output < outputs; ++output)
      best = margins[output] > margins[best] ? output : best;
    return best;
  }
};

/// Sums the loss, and finds its slopes for the next round of trees.
struct MeasureLoss {
  struct Total {
    Sums<4> sums;  ///< How many rows and their loss, for training and then for held-out rows.
    float steepest = 0;

    WARPLIGHT_PORTABLE void merge(const Total& other) {
      sums.merge(other.sums);
      steepest = greater(steepest, other.steepest);
    }
  };

  Objective objective;
  const float* labels;
  const std::uint8_t* roles;
  const float* margins;
  int rows;
  LossSlope* slopes;  ///< Output after output. Null if they are not wanted.

  WARPLIGHT_PORTABLE void keep(Total& total, int row, int output, LossSlope slope) const {
    if (slopes == nullptr || roles[row] != kTraining) return;
    slopes[std::int64_t{output} * rows + row] = slope;
    total.steepest = greater(total.steepest, std::fabs(slope.gradient));
  }

  WARPLIGHT_PORTABLE float loss_of(Total& total, int row) const {
    const float label = labels[row];
    const float* own = margins + std::int64_t{row} * objective.outputs;
    if (objective.loss == Objective::Loss::logistic) {
      const float odds = std::exp(-std::fabs(own[0]));
      const float chance = (own[0] > 0 ? 1 : odds) / (1 + odds);
      keep(total, row, 0, {chance - label, chance * (1 - chance)});
      return std::log(1 + odds) + greater(own[0], 0.0F) - label * own[0];
    }
    if (objective.loss == Objective::Loss::squared) {
      keep(total, row, 0, {own[0] - label, 1});
      return (own[0] - label) * (own[0] - label);
    }
    float sum = 0;
    const float top = own[objective.highest(own)];
    for (int output = 0; output < objective.outputs; ++output) sum += std::exp(own[output] - top);
    for (int output = 0; output < objective.outputs && slopes != nullptr; ++output) {
      const float chance = std::exp(own[output] - top) / sum;
      keep(total, row, output,
           {chance - (label == static_cast<float>(output) ? 1.0F : 0.0F),
            2 * chance * (1 - chance)});
    }
    return std::log(sum) + top - own[static_cast<int>(label)];
  }

  WARPLIGHT_PORTABLE void operator()(Total& total, Cell at) const {
    if (roles[at.row] == kUnknown) return;
    const double loss = loss_of(total, at.row);
    total.sums.merge(roles[at.row] == kTraining ? Sums<4>{1, loss, 0, 0} : Sums<4>{0, 0, 1, loss});
  }
};

struct AnswerRow {
  Objective objective;
  const float* margins;
  const double* classes;  ///< Null for a regression.
  double centre;
  double spread;
  double* predictions;

  WARPLIGHT_PORTABLE void operator()(int row) const {
    const float* own = margins + std::int64_t{row} * objective.outputs;
    const int best = objective.outputs > 1 ? objective.highest(own) : own[0] > 0 ? 1 : 0;
    predictions[row] = classes != nullptr ? classes[best] : centre + spread * own[0];
  }
};

}  // namespace warplight::ops
