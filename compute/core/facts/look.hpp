#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

namespace warplight {

/// How a file would have its numbers shown. A look never changes a number.
struct Look {
  using Rgb = std::array<std::uint8_t, 3>;
  /// The stored numbers at which the display is darkest and brightest.
  struct Range {
    double low = 0;
    double high = 0;
    bool operator==(const Range&) const = default;
  };

  std::vector<Rgb> palette;  ///< For one channel, spread evenly over the range; or empty.
  std::optional<Range> range;
  /// The range is black to white in a file of fewer levels than the type has, such as 0..4095.
  bool range_is_depth = false;
  std::vector<Rgb> channel_colours;  ///< One for each channel, or empty.

  /// The palette's entry for a place in the range, from 0 to 1.
  Rgb colour_at(double fraction) const {
    const double inside = fraction > 0 ? std::min(fraction, 1.0) : 0;
    return palette[std::lround(inside * static_cast<double>(palette.size() - 1))];
  }

  bool operator==(const Look&) const = default;
};

}  // namespace warplight
