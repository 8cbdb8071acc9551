#pragma once

// The watershed, defined so that the order of work cannot change it. The distance to the background
// is a landscape. Every pixel climbs to a summit, and those that reach the same one are a basin.
// Some summits are markers. Basins then merge over their passes, the highest pass first, except
// that two markers never come together. Ties go by position, so there is one answer.
// An image can stand in for the distance, upside down, and seeds for the markers of their objects.

#include <cstring>

#include "compute/cuda/dispatch/body.hpp"
#include "compute/ops/measure/distance/kernels.hpp"

namespace warplight::ops {

struct Watershed {
  Mask mask;
  int* labels;
  bool diagonals;
  int min_distance;
  int min_planes;  ///< The same along Z.
  Metric metric;
  const float* heights = nullptr;  ///< Positive ones, in place of the distance.
  Mask seeds = {};                 ///< With no data if there are none.
};

/// Turns an image upside down, into positive numbers that keep its order. No data is a ridge.
struct ReadHeights {
  ConstView image;
  float* heights;

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    const auto number = image.at<float>(x, y);
    const auto bits = std::bit_cast<std::uint32_t>(number == 0 ? 0.0F : number);
    const std::uint32_t falling = std::isnan(number) ? 0
                                  : bits >> 31 != 0  ? bits
                                                     : 0x7FFFFFFF - bits;
    heights[std::int64_t{y} * image.width + x] = std::bit_cast<float>((falling >> 2) + 0x1000000);
  }
};

/// Notes which objects have a seed.
struct FindSeeds {
  Mask seeds;
  const int* objects;
  bool* has_seed;

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    if (seeds.key_at(x, y) != 0)
      store_atomically(has_seed + objects[y * seeds.pixels.width + x], true);
  }
};

/// Returns the number of objects.
int launch_watershed(cuda::Queue& queue, const Watershed& job);

/// The border between two pixels. Its high bits are its height, and its low bits say where it is,
/// so that the greater number is the pass that floods first. 0 is no pass.
using Pass = unsigned long long;

/// Rows count through all the planes.
struct Landscape {
  const int* objects;  ///< The labels of the mask. Nothing looks or floods from one to another.
  const float* heights;
  int width;
  int rows;
  int height;  ///< Of one plane.
  int depth;
  bool diagonals;
  int min_distance;
  int min_planes;
  Mask seeds;
  const bool* has_seed;  ///< For each object, or null.

  Landscape(const Watershed& job, const float* distances, const bool* seeded)
      : objects(job.labels),
        heights(distances),
        width(job.mask.pixels.width),
        rows(job.mask.pixels.height),
        height(job.mask.height()),
        depth(job.mask.planes),
        diagonals(job.diagonals),
        min_distance(job.min_distance),
        min_planes(job.min_planes),
        seeds(job.seeds),
        has_seed(seeded) {}

  WARPLIGHT_PORTABLE int seed_at(int x, int row) const {
    return has_seed != nullptr && objects[row * width + x] != 0 ? seeds.key_at(x, row) : 0;
  }

  /// What tells apart the part that a pixel leads. All the pixels of a seed lead one part.
  WARPLIGHT_PORTABLE int key_of(int pixel) const {
    const int seed = has_seed != nullptr ? seed_at(pixel % width, pixel / width) : 0;
    return seed != 0 ? -greater(seed, -seed) : pixel + 1;
  }

  /// Whether `test(other)` holds for any pixel of the same object in a box around one.
  template <class Test>
  WARPLIGHT_PORTABLE bool has_near(int x, int row, int reach, int planes, const Test& test) const {
    const int z = depth > 1 ? row / height : 0;
    const int y = row - z * height;
    const int object = objects[row * width + x];
    for (int plane = greater(z - planes, 0); plane <= lesser(z + planes, depth - 1); ++plane) {
      for (int line = greater(y - reach, 0); line <= lesser(y + reach, height - 1); ++line) {
        const int start = (plane * height + line) * width;
        for (int i = greater(x - reach, 0); i <= lesser(x + reach, width - 1); ++i) {
          if (test(start + i) && objects[start + i] == object) return true;
        }
      }
    }
    return false;
  }

  /// Calls `visit(other, step)` for the pixels of the same object in the 3 × 3 × 3 box around one,
  /// from step `First` of it. The pixel itself is step 13. Each plane's loads are under way
  /// together.
  template <int First, class Visit>
  WARPLIGHT_PORTABLE void for_each_neighbour(int x, int row, const Visit& visit) const {
    const int z = depth > 1 ? row / height : 0;
    const int y = row - z * height;
    const int pixel = row * width + x;
    WARPLIGHT_UNROLL
    for (int dz = First / 9 - 1; dz <= 1; ++dz) {
      if (z + dz < 0 || z + dz >= depth) continue;
      int others[9];
      WARPLIGHT_UNROLL
      for (int i = 0; i < 9; ++i) {
        const int dx = i % 3 - 1;
        const int dy = i / 3 - 1;
        const bool exists = 9 * dz + 9 + i >= First && x + dx >= 0 && x + dx < width &&
                            y + dy >= 0 && y + dy < height;
        const int other = exists ? pixel + (dz * height + dy) * width + dx : pixel;
        others[i] = (objects[other] == objects[pixel]) & exists ? other : -1;
      }
      WARPLIGHT_UNROLL
      for (int i = 0; i < 9; ++i) {
        if (others[i] >= 0) visit(others[i], 9 * dz + 9 + i);
      }
    }
  }

  WARPLIGHT_PORTABLE bool touches(int step) const {
    return diagonals || (step % 3 != 1) + (step / 3 % 3 != 1) + (step / 9 != 1) <= 1;
  }

  struct Slope {
    int uphill;   ///< The highest of a pixel and those that touch it, and the earliest of equals.
    bool is_top;  ///< No neighbour is higher, whether it touches or not.
  };

  /// For a pixel of an object.
  WARPLIGHT_PORTABLE Slope slope_at(int x, int row) const {
    const float own = heights[row * width + x];
    Slope slope{-1, true};
    float best = -1;
    for_each_neighbour<0>(x, row, [&](int other, int step) {
      const float level = heights[other];
      if (level > own) slope.is_top = false;
      if (touches(step) && level > best) best = level, slope.uphill = other;
    });
    return slope;
  }

  /// For a top: whether nothing is higher within `min_distance`.
  WARPLIGHT_PORTABLE bool is_peak(int x, int row) const {
    const int pixel = row * width + x;
    const auto is_higher = [&](int other) { return heights[other] > heights[pixel]; };
    return (has_seed == nullptr || !has_seed[objects[pixel]]) && heights[pixel] < INFINITY &&
           !has_near(x, row, min_distance, min_planes, is_higher);
  }

  /// Of peaks closer than `min_distance`, which are equally high, only the first is a marker.
  WARPLIGHT_PORTABLE bool is_marker(const bool* peaks, int x, int row) const {
    const int pixel = row * width + x;
    const int planes = min_distance > 1 ? greater(min_planes - 1, 1) : 0;
    if (seed_at(x, row) != 0) return true;
    return peaks[pixel] && !has_near(x, row, min_distance - 1, planes,
                                     [&](int other) { return other < pixel && peaks[other]; });
  }

  // Directions lead to the later neighbours: right, down, down right and down left, and in a volume
  // then to the nine of the next plane. Their two more bits are taken from the height.
  WARPLIGHT_PORTABLE int direction_bits() const { return depth > 1 ? 4 : 2; }
  WARPLIGHT_PORTABLE static int direction_of(int step) {
    return step == 15 ? 3 : step == 16 || step == 17 ? step - 15 : step - 14;
  }

  WARPLIGHT_PORTABLE int near_side(Pass pass) const {
    return static_cast<int>(pass >> direction_bits() & 0x7FFFFFFF);
  }
  WARPLIGHT_PORTABLE int far_side(Pass pass) const {
    const auto direction = static_cast<int>(pass & ((1U << direction_bits()) - 1));
    const int step = direction == 3                     ? 15
                     : direction == 1 || direction == 2 ? direction + 15
                                                        : direction + 14;
    return near_side(pass) + ((step / 9 - 1) * height + step / 3 % 3 - 1) * width + step % 3 - 1;
  }

  /// Calls `visit(pass)` for each pass from a pixel to a later one in another basin.
  template <class Visit>
  WARPLIGHT_PORTABLE void for_each_pass(const int* basins, int x, int row,
                                        const Visit& visit) const {
    const int pixel = row * width + x;
    if (objects[pixel] == 0) return;
    for_each_neighbour<14>(x, row, [&](int other, int step) {
      if (basins[other] == basins[pixel] || !touches(step)) return;
      // The bits of positive floats are in the order of their values.
      const float level = lesser(heights[pixel], heights[other]);
      std::uint32_t bits = 0;
      memcpy(&bits, &level, sizeof bits);
      visit(((Pass{bits} >> (direction_bits() - 2) << 31 | pixel) << direction_bits()) |
            direction_of(step));
    });
  }
};

}  // namespace warplight::ops
