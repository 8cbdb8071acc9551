#pragma once

#include "compute/core/parallel/portable.hpp"

namespace warplight {

/// Takes a picture's numbers, with white at 1, to linear light with sRGB's primaries: through a
/// curve for each channel, and then a grid. Both go on straight past their ends, so highlights
/// survive, and so do colours outside sRGB's gamut.
struct ColourLookup {
  /// Every 8-bit level is one of the points.
  static constexpr int kCurvePoints = 4 * 255 + 1;

  const float* curves = nullptr;  ///< Red, green and blue for each point.
  const float* grid = nullptr;    ///< Likewise for `side`³ points, with red varying fastest.
  int side = 0;

  /// The interval of `points` even steps over 0..1 that is nearest `place`, which becomes the
  /// position within it.
  WARPLIGHT_PORTABLE static int locate(float& place, int points) {
    const auto last = static_cast<float>(points - 2);
    place *= last + 1;
    const int below = place > 0 ? static_cast<int>(lesser(place, last)) : 0;
    place -= static_cast<float>(below);
    return below;
  }

  WARPLIGHT_PORTABLE static float between(float from, float to, float place) {
    return from + (to - from) * place;
  }

  /// Changes the three numbers of `rgb`.
  WARPLIGHT_PORTABLE void apply(float* rgb) const {
    float within[3];
    const float* corner = grid;
    for (int c = 0, step = 3; c < 3; ++c, step *= side) {
      const float* point = curves + 3 * locate(rgb[c], kCurvePoints) + c;
      within[c] = between(point[0], point[3], rgb[c]);
      corner += step * locate(within[c], side);
    }
    const int green = 3 * side;
    const int blue = green * side;
    for (int c = 0; c < 3; ++c) {
      const auto face = [&](const float* at) {
        return between(between(at[0], at[3], within[0]),
                       between(at[green], at[green + 3], within[0]), within[1]);
      };
      rgb[c] = between(face(corner + c), face(corner + blue + c), within[2]);
    }
  }
};

}  // namespace warplight
