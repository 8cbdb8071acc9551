#pragma once

#include "compute/core/facts/model.hpp"
#include "compute/ops/learning/examples/examples.hpp"
#include "compute/ops/learning/trees/bins.hpp"

namespace warplight::ops {

struct Binning {
  std::vector<double> cuts;  ///< kBins for each feature, as bin_of reads them.
  Array<std::uint8_t> bins;  ///< For every row and feature.
};

/// Cuts each feature into at most `bins`. In a hurry, all cuts are quantiles of a small sample.
Binning bin_features(const Dispatcher& dispatcher, const Examples& examples,
                     const Array<float>& labels, int bins, bool is_hurried = false);

/// A node of a tree that was grown on bins.
struct BinnedNode {
  int feature;   ///< Negative for a leaf.
  int last_bin;  ///< The last that goes left.
  bool missing_goes_left;
  int left;
  int right;
  const float* leaf;
};

/// Adds such a tree to a model, level by level, with cuts in the features' own numbers.
void add_tree(Model& model, const Binning& binning, int root,
              const std::function<BinnedNode(int)>& node_at);

}  // namespace warplight::ops
