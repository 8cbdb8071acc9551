#pragma once

// The watershed, defined so that the order of work cannot change it. The distance to the background
// is a landscape. Every pixel climbs to a summit, and those that reach the same one are a basin.
// Some summits are markers. Basins then merge over their passes, the highest pass first, except
// that two markers never come together. Ties go by position, so there is one answer.

#include <cstring>

#include "compute/cuda/stream/queue.hpp"
#include "compute/ops/measure/mask.hpp"

namespace warplight::ops {

struct Watershed {
  Mask mask;
  int* labels;
  bool diagonals;
  int min_distance;
};

/// Returns the number of objects.
int launch_watershed(cuda::Queue& queue, const Watershed& job);

/// The border between two pixels. Its high bits are its height, and its low bits say where it is,
/// so that the greater number is the pass that floods first. 0 is no pass.
using Pass = unsigned long long;

struct Landscape {
  const int* objects;  ///< The labels of the mask. Nothing looks or floods from one to another.
  const float* heights;
  int width;
  int height;
  bool diagonals;
  int min_distance;

  WARPLIGHT_PORTABLE bool holds(int x, int y, int object) const {
    return x >= 0 && y >= 0 && x < width && y < height && objects[y * width + x] == object;
  }

  WARPLIGHT_PORTABLE bool is_highest_within(int x, int y, int reach) const {
    const int pixel = y * width + x;
    for (int row = greater(y - reach, 0); row <= lesser(y + reach, height - 1); ++row) {
      const int last = row * width + lesser(x + reach, width - 1);
      for (int other = row * width + greater(x - reach, 0); other <= last; ++other) {
        if (heights[other] > heights[pixel] && objects[other] == objects[pixel]) return false;
      }
    }
    return true;
  }

  /// Whether nothing is higher within `min_distance`. Nearly all pixels fail the first, small look.
  WARPLIGHT_PORTABLE bool is_peak(int x, int y) const {
    const int pixel = y * width + x;
    return objects[pixel] != 0 && heights[pixel] < INFINITY && is_highest_within(x, y, 1) &&
           is_highest_within(x, y, min_distance);
  }

  /// Of peaks closer than `min_distance`, which are equally high, only the first is a marker.
  WARPLIGHT_PORTABLE bool is_marker(const bool* peaks, int x, int y) const {
    const int pixel = y * width + x;
    if (!peaks[pixel]) return false;
    const int reach = min_distance - 1;
    for (int row = y; row >= greater(y - reach, 0); --row) {
      const int last = lesser(row * width + lesser(x + reach, width - 1), pixel - 1);
      for (int other = row * width + greater(x - reach, 0); other <= last; ++other) {
        if (peaks[other] && objects[other] == objects[pixel]) return false;
      }
    }
    return true;
  }

  /// The highest of a pixel and its neighbours, and the earliest of equals.
  WARPLIGHT_PORTABLE int uphill_from(int x, int y) const {
    const int pixel = y * width + x;
    int best = pixel;
    for (int dy = -1; dy <= 1; ++dy) {
      for (int dx = -1; dx <= 1; ++dx) {
        if ((!diagonals && dx * dy != 0) || !holds(x + dx, y + dy, objects[pixel])) continue;
        const int other = pixel + dy * width + dx;
        if (heights[other] > heights[best] || (heights[other] == heights[best] && other < best)) {
          best = other;
        }
      }
    }
    return best;
  }

  // Directions 0 to 3 lead to the later neighbours: right, down, down right and down left.
  WARPLIGHT_PORTABLE static int step_x(int direction) {
    return direction == 3 ? -1 : 1 - direction % 2;
  }
  WARPLIGHT_PORTABLE static int step_y(int direction) { return direction == 0 ? 0 : 1; }

  WARPLIGHT_PORTABLE static int near_side(Pass pass) {
    return static_cast<int>(pass >> 2 & 0x7FFFFFFF);
  }
  WARPLIGHT_PORTABLE int far_side(Pass pass) const {
    const auto direction = static_cast<int>(pass & 3);
    return near_side(pass) + step_y(direction) * width + step_x(direction);
  }

  /// Calls `visit(pass)` for each pass from a pixel to a later one in another basin.
  template <class Visit>
  WARPLIGHT_PORTABLE void for_each_pass(const int* basins, int x, int y, const Visit& visit) const {
    const int pixel = y * width + x;
    if (objects[pixel] == 0) return;
    for (int direction = 0; direction < (diagonals ? 4 : 2); ++direction) {
      if (!holds(x + step_x(direction), y + step_y(direction), objects[pixel])) continue;
      const Pass place = static_cast<Pass>(pixel) << 2 | direction;
      const int other = far_side(place);
      if (basins[other] == basins[pixel]) continue;
      // The bits of positive floats are in the order of their values.
      const float level = lesser(heights[pixel], heights[other]);
      std::uint32_t bits = 0;
      memcpy(&bits, &level, sizeof bits);
      visit(Pass{bits} << 33 | place);
    }
  }
};

}  // namespace warplight::ops
