#pragma once

// Windows that are boxes, over volumes of one channel, where the variant runs.

#include <array>

#include "compute/core/operation/call.hpp"
#include "compute/core/value/border.hpp"

namespace warplight::ops::volume {

struct BoxJob {
  ConstVolume in;
  Volume out;
  std::array<int, 3> radii;  ///< Along X, Y and Z.
  Border border;

  double voxels() const { return (2.0 * radii[0] + 1) * (2 * radii[1] + 1) * (2 * radii[2] + 1); }
};

/// The radii are three of the sigmas, rounded up.
void blur(Call& call, const BoxJob& job, const std::array<double, 3>& sigmas);
void average(Call& call, const BoxJob& job);
void find_extremes(Call& call, const BoxJob& job, bool greatest);

/// Makes a u8 mask of the voxels above the mean of the data in their windows, less `offset`.
void cut_at_mean(Call& call, const BoxJob& job, double offset, bool inverts);

/// For references: `fold(so_far, sample, axis, offset)` along each axis in turn. `out` is f64.
void fold_exactly(const BoxJob& job, double start,
                  const std::function<double(double, double, int, int)>& fold);

}  // namespace warplight::ops::volume
