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

/// A bit for each pixel of a rim. Beyond the edge lies background.
struct RimBits {
  static constexpr int kWordPixels = 32;

  ConstView labels;
  unsigned* words;       ///< Row by row.
  std::int64_t* counts;  ///< Of each word's bits, and later of all those up to it.

  WARPLIGHT_PORTABLE int across() const { return divide_up(labels.width, kWordPixels); }
  WARPLIGHT_PORTABLE int label_at(int x, int y) const {
    return x < 0 || y < 0 || x >= labels.width || y >= labels.height ? 0 : labels.row<int>(y)[x];
  }
};

/// Lists the pixels of one word, with their labels as keys to sort by.
struct ListRimBits {
  RimBits bits;
  std::uint64_t* keys;
  int* pixels;

  WARPLIGHT_PORTABLE void operator()(int word) const {
    const unsigned own = bits.words[word];
    if (own == 0) return;
    const int y = word / bits.across();
    const int left = word % bits.across() * RimBits::kWordPixels;
    std::int64_t place = word > 0 ? bits.counts[word - 1] : 0;
    for (unsigned rest = own; rest != 0; rest &= rest - 1, ++place) {
      const int x = left + lowest_bit_of(rest);
      keys[place] = bits.labels.row<int>(y)[x];
      pixels[place] = y * bits.labels.width + x;
    }
  }
};

struct ListRim {
  int width;
  const std::uint64_t* keys;
  const int* pixels;
  RimPixel* rim;

  WARPLIGHT_PORTABLE void operator()(int i) const {
    rim[i] = {static_cast<int>(keys[i]), pixels[i] / width, pixels[i] % width};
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

struct StartsRow {
  Rims rims;

  WARPLIGHT_PORTABLE bool operator()(int i) const {
    return i == 0 || rims.pixels[i - 1].y != rims.pixels[i].y ||
           rims.pixels[i - 1].label != rims.pixels[i].label;
  }
};

struct alignas(8) RowEnd {
  int y;
  int x;
};

/// The rows of all objects, in order. Their right ends are mirrored, and so are left ends too.
struct RowEnds {
  Rims rims;
  const int* starts;
  int count;
  RowEnd* ends;  ///< Those on the left, and then those on the right.
  int* spans;    ///< For each label that has rows, its first and the one after its last.

  WARPLIGHT_PORTABLE void operator()(int row) const {
    const RimPixel* first = rims.pixels + starts[row];
    const RimPixel* end = rims.pixels + (row + 1 < count ? starts[row + 1] : rims.count);
    ends[row] = {first->y, first->x};
    ends[count + row] = {first->y, -end[-1].x};
    if (row == 0 || first[-1].label != first->label) span_of(first->label)[0] = row;
    if (row + 1 == count || end->label != first->label) span_of(first->label)[1] = row + 1;
  }

  WARPLIGHT_PORTABLE int* span_of(int label) const {
    return spans + std::ptrdiff_t{2} * (label - 1);
  }
};

/// Counts the pixels whose centres lie in the hull of the middles of an object's pixels' sides.
/// That is the hull of its centres, with each edge moved out by half a pixel, sideways or else
/// upright. An item is one side of one object.
struct CountHull {
  RowEnds rows;
  RegionSums regions;

  /// Leaves the corners of the hull at the start of `ends`, and returns how many there are.
  WARPLIGHT_PORTABLE static int keep_corners(RowEnd* ends, int count) {
    int size = 1;
    RowEnd a = ends[0];
    RowEnd b = a;
    RowEnd coming = ends[lesser(1, count - 1)];
    for (int i = 1; i < count; ++i) {
      const RowEnd next = coming;
      coming = ends[lesser(i + 1, count - 1)];
      while (size > 1 &&
             std::int64_t{b.x - a.x} * (next.y - a.y) >= std::int64_t{next.x - a.x} * (b.y - a.y)) {
        b = a;
        if (--size > 1) a = ends[size - 2];
      }
      a = b;
      ends[size++] = b = next;
    }
    return size;
  }

  /// Over all the rows of a hull, the sum of the first x in it.
  WARPLIGHT_PORTABLE static std::int64_t sum_of_edge(const RowEnd* corners, int count) {
    std::int64_t sum = 0;
    int outwards = 0;  // How far a shallow edge reaches past the corner at its end.
    for (int i = 0; i + 1 < count; ++i) {
      const int run = corners[i + 1].x - corners[i].x;
      const int rise = corners[i + 1].y - corners[i].y;
      const int whole = run / rise;
      sum += corners[i].x - greater(outwards, -whole / 2);
      outwards = greater(whole / 2, 0);
      // The edge steps by `whole` and a remainder, which is counted in halves of 1 / rise.
      const std::int64_t below = 2 * std::int64_t{rise};
      std::int64_t x = -std::abs(whole) / 2;
      // Not max(run, -run): inside another max, ptxas 13.0 drops the minus on Hopper.
      std::int64_t excess = x * below + greater(std::abs(run), rise);
      for (int row = 1; row < rise; ++row) {
        x += whole;
        excess -= 2 * std::int64_t{run - whole * rise};
        if (excess < 0) excess += below, ++x;
        if (excess >= below) excess -= below, --x;
        sum += corners[i].x + x;
      }
    }
    return sum + corners[count - 1].x - outwards;
  }

  WARPLIGHT_PORTABLE void operator()(int item) const {
    const int label = item / 2 + 1;
    if (regions.of(label)[0] == 0) return;
    const int first = rows.span_of(label)[0];
    const int end = rows.span_of(label)[1];
    RowEnd* ends = rows.ends + std::ptrdiff_t{item % 2} * rows.count + first;
    const int height = ends[end - first - 1].y - ends[0].y + 1;
    const std::int64_t sum = sum_of_edge(ends, keep_corners(ends, end - first));
    add_atomically(regions.shape_of(label) + RegionSums::kHullArea,
                   height / 2.0 - static_cast<double>(sum));
  }
};

}  // namespace warplight::ops
