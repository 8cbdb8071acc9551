#pragma once

#include "compute/ops/learning/examples/examples.hpp"
#include "compute/ops/learning/trees/bins.hpp"
#include "compute/ops/learning/trees/loss.hpp"

namespace warplight::ops {

struct TreeSettings {
  bool is_forest = false;
  int rounds = 0;
  double rate = 1;
  int depth = 0;   ///< The most, when growing level by level. Otherwise 0.
  int leaves = 0;  ///< The most, when growing the best leaf first. Otherwise 0.
  double lambda = 0;
  double row_share = 1;
  double column_share = 1;
  std::uint64_t seed = 0;
};

struct Binning {
  std::vector<double> cuts;  ///< kBins for each feature, as bin_of reads them.
  Array<std::uint8_t> bins;  ///< For every row and feature.
};

/// Cuts each feature into at most `bins`.
Binning bin_features(const Dispatcher& dispatcher, const Examples& examples,
                     const Array<float>& labels, int bins);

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

/// The margins of rows of bins.
using MarginsOf = std::function<std::vector<float>(std::span<const std::uint8_t> bins)>;

class Trainer {
 public:
  virtual ~Trainer() = default;

  /// Adds a tree for each output, and brings the margins up to date. No gradient is steeper than
  /// `steepest`.
  virtual void add_round(int round, float steepest) = 0;
  /// The gains of each feature's splits together.
  virtual std::vector<double> importance() const = 0;
  /// The trees as a function, which outlives the trainer.
  virtual MarginsOf model() const = 0;
};

/// Our own. It needs slopes.
std::unique_ptr<Trainer> histogram_trainer(const Lesson& lesson);
std::unique_ptr<Trainer> xgboost_trainer(const Lesson& lesson);

}  // namespace warplight::ops
