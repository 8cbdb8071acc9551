#pragma once

// All that is known of an object can be added up piece by piece, and so tile by tile.

#include "compute/cuda/dispatch/body.hpp"

namespace warplight::ops {

/// The sums that describe each label, in a row for each label from 1 up. Those of its shape are
/// whole numbers, and so exact, as are the others unless the image is f32.
struct RegionSums {
  static constexpr int kGeometry = 4;  ///< Its area, x, y and z. Each channel's sum follows.
  // With `is_detailed`, these follow, and then three numbers for each channel.
  enum Detail : std::uint8_t {
    kProducts = 0,  ///< xx, xy, yy, xz, yz and zz.
    kSteps = 6,     ///< Of its outline: straight, diagonal and in between.
    kHullArea = 9,
    kExtremes = 10,  ///< The ordered bits of the highest -x, x, -y, y, -z and z.
    kOfShape = 16,
  };
  enum OfChannel : std::uint8_t { kSquares, kLeast, kMost, kOfChannel };

  ConstView labels;
  int height;           ///< Of one plane.
  ConstView intensity;  ///< With no channels if there is none.
  int highest_label;
  double* sums;
  const int* numbers;  ///< What the user calls each label, or null for its own number.
  bool is_detailed;

  WARPLIGHT_PORTABLE int columns() const { return kGeometry + intensity.channels; }
  WARPLIGHT_PORTABLE int stride() const {
    return columns() + (is_detailed ? kOfShape + kOfChannel * intensity.channels : 0);
  }
  WARPLIGHT_PORTABLE double* of(int label) const {
    return sums + std::int64_t{label - 1} * stride();
  }
  WARPLIGHT_PORTABLE double* shape_of(int label) const { return of(label) + columns(); }
  WARPLIGHT_PORTABLE double* channel_of(int label, int channel) const {
    return shape_of(label) + kOfShape + kOfChannel * channel;
  }
};

/// An extreme lies among the sums as its ordered bits, for which an atomic maximum exists.
WARPLIGHT_PORTABLE void raise_extreme(double* extreme, double number) {
  if (!std::isnan(number))
    raise_atomically(reinterpret_cast<std::uint64_t*>(extreme), ordered_bits_of(number));
}
WARPLIGHT_PORTABLE double extreme_in(const double* extreme) {
  std::uint64_t bits = 0;
  memcpy(&bits, extreme, sizeof bits);
  return number_with(bits);
}

}  // namespace warplight::ops
