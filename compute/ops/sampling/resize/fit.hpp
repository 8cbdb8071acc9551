#pragma once

#include <array>
#include <cmath>

#include "compute/core/error.hpp"

namespace warplight::ops::sampling {

enum class Fit : std::uint8_t { stretch, inside, shrink };

/// The factor that brings `sides` within a box, in which a side of 0 is no limit.
inline double fitting_scale(Fit fit, const std::array<double, 3>& box,
                            const std::array<int, 3>& sides) {
  double scale = HUGE_VAL;
  for (std::size_t axis = 0; axis < box.size(); ++axis) {
    if (box.at(axis) > 0) scale = std::fmin(scale, box.at(axis) / sides.at(axis));
  }
  if (std::isinf(scale)) throw UsageError("fit needs a width or a height, or both");
  return fit == Fit::shrink ? std::fmin(scale, 1) : scale;
}

}  // namespace warplight::ops::sampling
