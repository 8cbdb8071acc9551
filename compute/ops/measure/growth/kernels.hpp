#pragma once

#include "compute/cuda/dispatch/body.hpp"

namespace warplight::ops {

/// Pixels count through all rows.
struct IsOfClass {
  ConstView classes;
  int wanted;

  WARPLIGHT_PORTABLE bool operator()(int pixel) const {
    return classes.at(pixel % classes.width, pixel / classes.width) == wanted;
  }
};

struct MaskClass {
  IsOfClass test;
  View mask;

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    mask.row<std::uint8_t>(y)[x] = test.classes.at(x, y) == test.wanted ? 1 : 0;
  }
};

/// A pixel of the border that has no object yet asks for that of its nearest neighbour which has
/// one, and of equals the lowest. Rounds that allow diagonals take turns with rounds that do not,
/// which makes the front an octagon.
struct ClaimPixel {
  const int* labels;
  int width;
  int height;
  int depth;
  bool takes_diagonals;
  bool takes_planes;  ///< Planes that lie far apart are crossed less often.
  const int* pixels;
  int* claims;

  WARPLIGHT_PORTABLE void operator()(int index) const {
    const int pixel = pixels[index];
    claims[index] = 0;
    if (labels[pixel] != 0) return;
    const int x = pixel % width;
    const int y = pixel / width % height;
    const int z = pixel / width / height;
    int nearest = takes_diagonals ? 2 : 1;
    int best = 0;
    for (int i = takes_planes ? 0 : 9; i < (takes_planes ? 27 : 18); ++i) {
      const int dx = i % 3 - 1;
      const int dy = i / 3 % 3 - 1;
      const int dz = i / 9 - 1;
      const int steps = dx * dx + dy * dy + dz * dz;
      if (steps > nearest || x + dx < 0 || x + dx >= width || y + dy < 0 || y + dy >= height ||
          z + dz < 0 || z + dz >= depth)
        continue;
      const int label = labels[pixel + (dz * height + dy) * width + dx];
      if (label == 0 || (best != 0 && steps == nearest && label > best)) continue;
      best = label;
      nearest = steps;
    }
    claims[index] = best;
  }
};

struct GrantClaim {
  const int* pixels;
  const int* claims;
  int* labels;
  int round;
  int* last_busy_round;

  WARPLIGHT_PORTABLE void operator()(int index) const {
    if (claims[index] == 0) return;
    labels[pixels[index]] = claims[index];
    store_atomically(last_busy_round, round);
  }
};

}  // namespace warplight::ops
