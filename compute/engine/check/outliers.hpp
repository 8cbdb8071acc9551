#pragma once

// A pixel reaches only its window. To see that, one sample of an image is replaced by an outlier,
// and the window is wherever that changes the reference.

#include <array>
#include <limits>

#include "compute/core/value/value.hpp"

namespace warplight::engine {

inline constexpr std::array<float, 4> kOutliers = {
    std::numeric_limits<float>::quiet_NaN(), std::numeric_limits<float>::lowest(),
    std::numeric_limits<float>::quiet_NaN(), std::numeric_limits<float>::infinity()};

struct Outlier {
  int x;
  int y;
  int channel;
  float value;
};

inline bool can_hold_outlier(const Shape& shape) {
  return shape.kind == Kind::image && shape.dtype == DType::f32;
}

/// One of kOutliers, at a place that depends only on the seed.
Outlier outlier_for(const Shape& shape, std::uint64_t seed);

/// A copy of a host image.
Value with_outlier(const Value& image, const Outlier& outlier);

/// A copy of `result` which has the samples of `clean` wherever `spoiled` differs from that. All
/// three are grids of one size, on the host.
Value outside_window(const Value& result, const Value& clean, const Value& spoiled);

}  // namespace warplight::engine
