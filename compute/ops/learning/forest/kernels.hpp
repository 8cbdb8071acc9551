#pragma once

// A forest's trees do not depend on each other, so they all grow at once. A node owns a stretch of
// its tree's list of rows. It counts them into a histogram for each of a few features, takes the
// best cut, and parts the stretch between its two children. All sums are integers, so the order of
// the rows changes nothing.

#include "compute/ops/learning/trees/bins.hpp"

namespace warplight::ops {

/// What all the trees learn from.
struct Grove {
  static constexpr float kUnits = 0x1p20F;  ///< In which an amount is added up.
  static constexpr float kLeastGain = 1e-6F;

  const std::uint8_t* bins;
  int rows;
  int features;
  const std::uint8_t* roles;
  const float* labels;
  int classes;  ///< 0 for an amount.
  int tried;    ///< How many features each node tries.
  int depth;
  double row_share;
  std::uint64_t seed;

  WARPLIGHT_PORTABLE int outputs() const { return greater(classes, 1); }
  WARPLIGHT_PORTABLE int bin(int row, int feature) const {
    return bins[std::int64_t{row} * features + feature];
  }
  WARPLIGHT_PORTABLE std::int64_t amount(int row) const {
    return std::llrint(labels[row] * kUnits);
  }

  WARPLIGHT_PORTABLE bool takes(int tree, int row) const {
    return roles[row] == kTraining && hashed_fraction(hashed(seed, tree), row) < row_share;
  }

  /// One from each of `tried` stretches of the features, which begin at a random one. `path` is 1
  /// at the root, and gains a bit at each fork.
  WARPLIGHT_PORTABLE int feature_for(int tree, int path, int index) const {
    const std::uint64_t own = hashed(hashed(seed + 1, tree), path);
    return (drawn_from_stretch(own, index, tried, features) + hashed_below(own, tried, features)) %
           features;
  }

  /// By how much a cut lowers the squared error, which for classes is Gini's impurity. `excess` is
  /// the sum over the outputs of the square of what its left side has beyond an even share.
  WARPLIGHT_PORTABLE float gain(float excess, int left, int all) const {
    if (left == 0 || left == all) return 0;
    return excess / static_cast<float>(left) * static_cast<float>(all) /
           static_cast<float>(all - left);
  }
  WARPLIGHT_PORTABLE float excess(std::int64_t sum, int left, double mean) const {
    const auto beyond = static_cast<float>(static_cast<double>(sum) - mean * left);
    return classes > 0 ? beyond * beyond : beyond / kUnits * (beyond / kUnits);
  }
};

struct Cut {
  float gain = Grove::kLeastGain;
  int feature = -1;  ///< Negative for a leaf.
  int last_bin = 0;  ///< The last that goes left.
  int missing_goes_left = 0;

  WARPLIGHT_PORTABLE bool sends_left(int bin) const {
    return bin == kMissingBin ? missing_goes_left != 0 : bin <= last_bin;
  }
  /// A new value between the two sides goes with the nearer.
  WARPLIGHT_PORTABLE void centre_before(int first_right_bin) {
    if (first_right_bin < kMissingBin) last_bin = (last_bin + first_right_bin - 1) / 2;
  }
};

struct Sprout {
  int tree;
  int path;
  int first;  ///< Its stretch of the tree's rows.
  int end;
  Cut cut;
  int left;  ///< The right child is the next.
};

/// The trees from `first_tree`, whose roots are the first sprouts.
struct Thicket {
  int first_tree;
  int trees;
  int* lists[2];  ///< Each has room for every row of every tree. The levels take turns.
  Sprout* sprouts;
  float* means;  ///< Of each output, for each sprout.
  int* counts;   ///< How many sprouts there are, and then where each level begins.
};

void launch_growth(cuda::Queue& queue, const Grove& grove, const Thicket& thicket);

/// The squared error of the mean of the trees so far.
struct SumSquaredErrors {
  using Total = Sums<4>;  ///< How many rows and their loss, for training and for held-out rows.

  Grove grove;
  int row_step;
  Cells outputs;
  double scale;

  WARPLIGHT_PORTABLE void operator()(Total& total, Cell at) const {
    const int row = at.row * row_step;
    double loss = 0;
    for (int i = 0; i < outputs.columns; ++i) {
      const double aim = grove.classes == 0                           ? grove.labels[row]
                         : grove.labels[row] == static_cast<float>(i) ? 1
                                                                      : 0;
      loss += (scale * outputs.at(at.row, i) - aim) * (scale * outputs.at(at.row, i) - aim);
    }
    if (grove.roles[row] == kTraining) total.merge({1, loss, 0, 0});
    if (grove.roles[row] == kHeldOut) total.merge({0, 0, 1, loss});
  }
};

}  // namespace warplight::ops
