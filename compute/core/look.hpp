#pragma once

#include <array>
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

  std::vector<Rgb> palette;  ///< For one channel, from the lowest number to the highest; or empty.
  std::optional<Range> range;
  std::vector<Rgb> channel_colours;  ///< One for each channel, or empty.

  bool operator==(const Look&) const = default;
};

}  // namespace warplight
