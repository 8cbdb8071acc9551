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
  std::vector<Rgb> channel_colours;   ///< One for each channel, or empty.
  std::vector<Range> channel_ranges;  ///< Likewise, in place of `range`.

  /// Of an image with more channels, the rest are hidden until the user asks for them.
  static constexpr int kShownAtFirst = 7;

  /// The file's, or else colours that are told apart most easily for so many channels.
  Rgb colour_of_channel(int channel, int channels) const {
    constexpr std::array<Rgb, kShownAtFirst> kUsual = {{{255, 0, 0},
                                                        {0, 255, 0},
                                                        {0, 0, 255},
                                                        {0, 255, 255},
                                                        {255, 0, 255},
                                                        {255, 255, 0},
                                                        {255, 255, 255}}};
    if (channel < std::ssize(channel_colours)) return channel_colours[channel];
    return kUsual[channels == 1 ? 6 : channels == 2 ? 1 + 3 * channel : channel % kShownAtFirst];
  }
  std::optional<Range> range_of_channel(int channel) const {
    return channel < std::ssize(channel_ranges) ? channel_ranges[channel] : range;
  }

  /// The palette's entry for a place in the range, from 0 to 1.
  Rgb colour_at(double fraction) const {
    const double inside = fraction > 0 ? std::min(fraction, 1.0) : 0;
    return palette[std::lround(inside * static_cast<double>(palette.size() - 1))];
  }

  bool operator==(const Look&) const = default;
};

/// Each label has a hue far from those of its neighbours in number. The shader that draws labels
/// works out the same.
inline Look::Rgb colour_of_label(int label) {
  const double hue = (static_cast<unsigned>(label) * 40503U & 65535U) / 65536.0;
  Look::Rgb colour{};
  for (int c = 0; c < 3; ++c) {
    const double turn = std::fmod(hue + (3 - c) / 3.0, 1.0);
    const double pure = std::clamp(std::abs(turn * 6 - 3) - 1, 0.0, 1.0);
    colour[c] = static_cast<std::uint8_t>(std::lround(255 * (0.25 + 0.75 * pure)));
  }
  return colour;
}

}  // namespace warplight
