#pragma once

#include <span>
#include <vector>

#include "compute/ops/learning/kmeans/kernels.hpp"

namespace warplight::ops {

/// Points on the host, one after another.
struct PointList {
  int width = 1;
  std::vector<float> coordinates;

  int count() const { return static_cast<int>(coordinates.size()) / width; }
  const float* operator[](int point) const { return &coordinates[std::size_t{1} * point * width]; }
};

/// The layout that CentreGroups reads.
std::vector<CentreGroups::Lanes> lanes_of(const PointList& centres);

/// Moves each centre to the mean that AssignPoint's sums give, unless its cluster is empty.
/// Returns the sum of the squared moves.
double move_centres(PointList& centres, std::span<const std::int64_t> sums);

/// The best of several whole runs of k-means++ on a small sample, side by side on all cores.
/// The centres are in the order of their coordinates.
PointList seed_centres(const PointList& sample, int count, int restarts, std::uint64_t seed);

}  // namespace warplight::ops
