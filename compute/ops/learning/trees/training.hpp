#pragma once

#include "compute/ops/learning/trees/binning.hpp"
#include "compute/ops/learning/trees/loss.hpp"

namespace warplight::ops {

struct TreeSettings {
  int rounds = 0;
  double rate = 1;
  int depth = 0;   ///< The most, when growing level by level. Otherwise 0.
  int leaves = 0;  ///< The most, when growing the best leaf first. Otherwise 0.
  double lambda = 0;
  double row_share = 1;
  double column_share = 1;
  std::uint64_t seed = 0;
};

/// What a trainer is given.
struct Lesson {
  const Dispatcher& dispatcher;
  const Examples& examples;
  TreeSettings settings;
  Objective objective;
  Array<float> labels;
  Binning binning;
  Array<float> margins;     ///< For every row and output, from the trees so far.
  Array<LossSlope> slopes;  ///< Of the loss at those margins, if the trainer wants them.
};

class Trainer {
 public:
  virtual ~Trainer() = default;

  /// Adds a tree for each output, and brings the margins up to date. No gradient is steeper than
  /// `steepest`.
  virtual void add_round(int round, float steepest) = 0;
  /// The gains of each feature's splits together.
  virtual std::vector<double> importance() const = 0;
  virtual void add_trees_to(Model& model) const = 0;
};

/// Our own. It needs slopes.
std::unique_ptr<Trainer> histogram_trainer(const Lesson& lesson);
std::unique_ptr<Trainer> xgboost_trainer(const Lesson& lesson);

}  // namespace warplight::ops
