#pragma once

// An object's perimeter and its convex hull both follow from the pixels of its rim: those with a
// side on something else. They are few, and are listed object by object in raster order.

#include "compute/ops/measure/regions/sums.hpp"

namespace warplight::ops {

struct RimPixel {
  int label;
  int y;
  int x;

  WARPLIGHT_PORTABLE bool is_before(const RimPixel& other) const {
    return label != other.label ? label < other.label : y != other.y ? y < other.y : x < other.x;
  }
};

/// Pixels count through all rows. Beyond the edge lies background.
struct IsOnRim {
  ConstView labels;

  WARPLIGHT_PORTABLE bool operator()(int pixel) const {
    const int y = pixel / labels.width;
    const int x = pixel - y * labels.width;
    const int* row = labels.row<int>(y);
    return row[x] > 0 &&
           (x == 0 || y == 0 || x + 1 == labels.width || y + 1 == labels.height ||
            row[x - 1] != row[x] || row[x + 1] != row[x] || labels.row<int>(y - 1)[x] != row[x] ||
            labels.row<int>(y + 1)[x] != row[x]);
  }
};

/// Without `rim`, it writes each pixel's label as a key to sort by.
struct ListRim {
  ConstView labels;
  const int* pixels;
  std::uint64_t* keys;
  RimPixel* rim;

  WARPLIGHT_PORTABLE void operator()(int i) const {
    const int y = pixels[i] / labels.width;
    const int x = pixels[i] - y * labels.width;
    if (rim != nullptr) rim[i] = {labels.row<int>(y)[x], y, x};
    if (rim == nullptr) keys[i] = labels.row<int>(y)[x];
  }
};

struct Rims {
  const RimPixel* pixels;
  int count;

  /// The first from `low` that is not before `wanted`. It is usually near, so the strides double.
  WARPLIGHT_PORTABLE int find(const RimPixel& wanted, int low) const {
    int stride = 1;
    for (; stride < count - low && pixels[low + stride].is_before(wanted);
         stride += lesser(stride, 1 << 29)) {
    }
    return bisect(low, low + lesser(stride, count - low),
                  [&](int i) { return pixels[i].is_before(wanted); });
  }
  /// The same, looking back from `high`.
  WARPLIGHT_PORTABLE int find_back(const RimPixel& wanted, int high) const {
    int stride = 1;
    for (; stride < high && !pixels[high - stride].is_before(wanted);
         stride += lesser(stride, 1 << 29)) {
    }
    return bisect(greater(high - stride, 0), high,
                  [&](int i) { return pixels[i].is_before(wanted); });
  }

  /// Benkrid and Crookes's rule: a pixel's share of the perimeter goes by how many of the rim's
  /// pixels lie beside it, and how many at its corners. Gives the kind of its step, or -1 for none.
  WARPLIGHT_PORTABLE int step_at(int index) const {
    const auto [label, y, x] = pixels[index];
    int sides = 0;
    int corners = 0;
    for (int dy = -1; dy <= 1; ++dy) {
      const RimPixel left{label, y + dy, x - 1};
      const RimPixel right{label, y + dy, x + 1};
      for (int i = dy > 0 ? find(left, index) : find_back(left, index);
           i < count && !right.is_before(pixels[i]); ++i) {
        const int moves = (dy != 0 ? 1 : 0) + (pixels[i].x != x ? 1 : 0);
        sides += moves == 1 ? 1 : 0;
        corners += moves == 2 ? 1 : 0;
      }
    }
    return (sides == 2 || sides == 3) && corners <= 2                     ? 0
           : (sides == 0 && corners == 2) || (sides == 1 && corners == 3) ? 1
           : sides == 1 && (corners == 1 || corners == 2)                 ? 2
                                                                          : -1;
  }
};

struct CountSteps {
  Rims rims;
  RegionSums regions;

  WARPLIGHT_PORTABLE void operator()(int index) const {
    if (const int kind = rims.step_at(index); kind >= 0)
      add_atomically(regions.shape_of(rims.pixels[index].label) + RegionSums::kSteps + kind, 1.0);
  }
};

/// In half pixels.
struct HullPoint {
  std::int64_t y;
  std::int64_t x;
};

/// Counts the pixels whose centres lie in the hull of the middles of an object's pixels' sides.
struct CountHull {
  Rims rims;
  HullPoint* room;  ///< Three for each pixel of the rims.
  RegionSums regions;

  /// Over all of its rows, the sum of the first x in the hull. With `sign` -1 it is mirrored.
  WARPLIGHT_PORTABLE std::int64_t sum_of_edge(int label, int first, int sign) const {
    HullPoint* chain = room + std::int64_t{3} * first;
    int size = 0;
    const auto add = [&](HullPoint point) {
      if (size > 0 && chain[size - 1].y == point.y) point.x = lesser(point.x, chain[--size].x);
      for (; size > 1; --size) {
        const HullPoint& a = chain[size - 2];
        const HullPoint& b = chain[size - 1];
        if ((b.x - a.x) * (point.y - a.y) < (point.x - a.x) * (b.y - a.y)) break;
      }
      chain[size++] = point;
    };
    for (int start = first, end = 0; start < rims.count && rims.pixels[start].label == label;
         start = end) {
      const std::int64_t y = rims.pixels[start].y;
      end = rims.find({label, rims.pixels[start].y + 1, 0}, start);
      const std::int64_t x = sign > 0 ? rims.pixels[start].x : -rims.pixels[end - 1].x;
      add({2 * y - 1, 2 * x});
      add({2 * y, 2 * x - 1});
      add({2 * y + 1, 2 * x});
    }
    std::int64_t sum = 0;
    for (std::int64_t y = chain[0].y + 1, edge = 0; y < chain[size - 1].y; y += 2) {
      while (chain[edge + 1].y < y) ++edge;
      const HullPoint& a = chain[edge];
      const HullPoint& b = chain[edge + 1];
      const std::int64_t above = a.x * (b.y - a.y) + (b.x - a.x) * (y - a.y);
      const std::int64_t below = 2 * (b.y - a.y);
      sum += above / below + (above % below > 0 ? 1 : 0);
    }
    return sum;
  }

  WARPLIGHT_PORTABLE void operator()(int index) const {
    const int label = index + 1;
    if (regions.of(label)[0] == 0) return;
    const int first = bisect(0, rims.count, [&](int i) { return rims.pixels[i].label < label; });
    double* shape = regions.shape_of(label);
    const double* extremes = shape + RegionSums::kExtremes;
    shape[RegionSums::kHullArea] =
        extreme_in(extremes + 3) + extreme_in(extremes + 2) + 1 -
        static_cast<double>(sum_of_edge(label, first, 1) + sum_of_edge(label, first, -1));
  }
};

}  // namespace warplight::ops
