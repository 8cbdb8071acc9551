#pragma once

#include "compute/ops/table/cells.hpp"

namespace warplight::ops {

struct DrawBlobs {
  std::uint64_t seed;
  int classes;
  double spread;
  Cells out;

  WARPLIGHT_PORTABLE void operator()(Cell at) const {
    const int group = hashed_below(3 * seed, at.row, classes);
    if (at.column == out.columns - 1) {
      out.at(at.row, at.column) = group;
      return;
    }
    // The sum of four uniform numbers is bell-shaped, and is the same on every machine.
    const std::uint64_t bits = hashed(3 * seed + 1, std::int64_t{at.row} * out.columns + at.column);
    int sum = -2 * 0xFFFF;
    for (int shift = 0; shift < 64; shift += 16) sum += static_cast<int>(bits >> shift & 0xFFFF);
    constexpr double kDeviation = 37'837.2;
    const double centre =
        std::fma(hashed_fraction(3 * seed + 2, std::int64_t{at.column} << 16 | group), 20, -10);
    out.at(at.row, at.column) = std::fma(sum, spread / kDeviation, centre);
  }
};

/// A node's community is its number modulo their count.
struct DrawEdge {
  std::uint64_t seed;
  int nodes;
  int communities;
  double mixing;
  Cells out;

  /// Low numbers come up most, and become hubs.
  WARPLIGHT_PORTABLE int skewed(int draw, int edge, int end) const {
    const double fraction = hashed_fraction(4 * seed + draw, edge);
    return static_cast<int>(fraction * fraction * end);
  }

  WARPLIGHT_PORTABLE void operator()(int edge) const {
    const int tail = skewed(0, edge, nodes);
    const bool stays = hashed_fraction(4 * seed + 2, edge) >= mixing;
    const int step = stays ? communities : 1;
    const int choices = divide_up(nodes - tail % step, step);
    int choice = skewed(1, edge, choices);
    if (choice == tail / step) choice = (choice + 1) % choices;
    out.at(edge, 0) = tail;
    out.at(edge, 1) = tail % step + choice * step;
    out.at(edge, 2) = 1 + hashed_below(4 * seed + 3, edge, 9);
  }
};

}  // namespace warplight::ops
