#pragma once

#include <array>

#include "compute/core/limits.hpp"
#include "compute/core/value/value.hpp"

namespace warplight {

/// Of one channel's stored values, leaving out NaN and infinity. The zeros that a sparse matrix
/// does not store count as values. The extremes of complex numbers are of their moduli.
struct ChannelStatistics {
  double least = 0;
  double most = 0;
  double sum = 0;
  double sum_imaginary = 0;
  double norm = 0;  ///< The square root of the sum of squares.
  std::int64_t finite = 0;
  std::int64_t non_finite = 0;
  std::int64_t non_zero = 0;

  double mean() const { return finite > 0 ? sum / static_cast<double>(finite) : 0; }
};

/// One entry for each channel of host data, accurate to f64 rounding.
std::vector<ChannelStatistics> statistics_of(const ConstStorage& data);

/// Adds one more tile of a value to what is known of it, which starts empty.
void include(std::vector<ChannelStatistics>& all, std::span<const ChannelStatistics> tile);
inline void include(std::vector<ChannelStatistics>& all, const ConstStorage& tile) {
  include(all, statistics_of(tile));
}

}  // namespace warplight
