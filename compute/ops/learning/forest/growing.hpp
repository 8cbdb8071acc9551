#pragma once

#include "compute/ops/learning/forest/kernels.hpp"
#include "compute/ops/learning/model/applying.hpp"

namespace warplight::ops {

struct ForestSettings {
  int trees = 0;
  int depth = 0;
  double row_share = 1;
  int tried = 1;  ///< How many features each fork chooses from.
  int bins = kMissingBin;
  std::uint64_t seed = 0;
  /// For a brush: cuts features at the quantiles of a small sample, and plots no loss.
  bool is_hurried = false;
};

Model grow_forest(const Dispatcher& dispatcher, const Examples& examples,
                  const ForestSettings& settings);

/// Sprouts on the host, and the means of each.
struct GrownTrees {
  std::vector<Sprout> sprouts;
  std::vector<float> means;
};

/// One tree, on the calling thread.
GrownTrees grow_on_cpu(const Grove& grove, int tree, const std::stop_token& stop);

}  // namespace warplight::ops
