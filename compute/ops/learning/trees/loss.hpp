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
  int outputs;            ///< One for a regression and for two classes, and otherwise one for each.
  const double* classes;  ///< Null for a regression.
  int class_count;
  double centre;  ///< A regression is of the target's distance from here, in units of `spread`.
  double spread;

  /// The number of a class, or a standardised amount.
  WARPLIGHT_PORTABLE float label_of(double cell) const {
    if (classes == nullptr) return static_cast<float>((cell - centre) / spread);
    int number = 0;
    while (number + 1 < class_count && classes[number] != cell) ++number;
    return static_cast<float>(number);
  }

  /// What an output should be under the squared loss, with which a forest also classifies.
  WARPLIGHT_PORTABLE float aim(float label, int output) const {
    if (classes == nullptr) return label;
    return outputs == 1 ? 2 * label - 1 : label == static_cast<float>(output) ? 1 : 0;
  }

  WARPLIGHT_PORTABLE int highest(const float* margins) const {
    int best = 0;
    for (int output = 1; output < outputs; ++output)
      best = margins[output] > margins[best] ? output : best;
    return best;
  }

  WARPLIGHT_PORTABLE double answer(const float* margins) const {
    if (classes == nullptr) return centre + spread * margins[0];
    return classes[outputs > 1 ? highest(margins) : margins[0] > 0 ? 1 : 0];
  }
};

struct ReadLabel {
  ConstCells table;
  int target;
  Objective objective;
  const std::uint8_t* roles;
  float* labels;

  WARPLIGHT_PORTABLE void operator()(int row) const {
    labels[row] = roles[row] == kUnknown ? 0 : objective.label_of(table.at(row, target));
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
  /// For a forest, whose trees each start afresh: makes those so far into an average.
  bool is_forest;
  float rescale;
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
    float sum = 0;
    if (objective.loss == Objective::Loss::squared) {
      for (int output = 0; output < objective.outputs; ++output) {
        const float aim = objective.aim(label, output);
        const float error = own[output] * rescale - aim;
        keep(total, row, output, {is_forest ? -aim : error, 1});
        sum += error * error;
      }
      return sum;
    }
    const float top = own[objective.highest(own)];
    for (int output = 0; output < objective.outputs; ++output) sum += std::exp(own[output] - top);
    for (int output = 0; output < objective.outputs && slopes != nullptr; ++output) {
      const float chance = std::exp(own[output] - top) / sum;
      keep(total, row, output, {chance - objective.aim(label, output), 2 * chance * (1 - chance)});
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
  double* predictions;

  WARPLIGHT_PORTABLE void operator()(int row) const {
    predictions[row] = objective.answer(margins + std::int64_t{row} * objective.outputs);
  }
};

}  // namespace warplight::ops
