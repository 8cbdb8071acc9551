#pragma once

#include "compute/cuda/stream/queue.hpp"

namespace warplight::ops {

/// Points in the unit square, thrown at the quarter of a disc.
struct Darts {
  static constexpr int kMostDrawn = 8192;

  ConstView points;
  View picture;

  static WARPLIGHT_PORTABLE bool is_in_disc(double x, double y) {
    return std::fma(x, x, y * y) < 1;
  }

  template <class T>
  WARPLIGHT_PORTABLE bool hits(std::int64_t point) const {
    const T* pair = points.row<T>(0) + 2 * point;
    return is_in_disc(pair[0], pair[1]);
  }

  /// A pixel's colour depends only on where it is, so dots that overlap agree about it.
  WARPLIGHT_PORTABLE void paint(int x, int y, bool is_dot) const {
    const bool inside = is_in_disc((x + 0.5) / picture.width, 1 - (y + 0.5) / picture.height);
    const unsigned colour =
        is_dot ? (inside ? 0x7CC4FF : 0xF0B95A) : (inside ? 0x1B2A3D : 0x14161B);
    for (int channel = 0; channel < 3; ++channel)
      picture.row<std::uint8_t>(y)[3 * x + channel] =
          static_cast<std::uint8_t>(colour >> (16 - 8 * channel));
  }

  WARPLIGHT_PORTABLE void draw(int point) const {
    constexpr int kRadius = 3;
    const double across = points.at(0, point);
    const double up = points.at(1, point);
    if (!(across >= 0 && across <= 1 && up >= 0 && up <= 1)) return;
    for (int dy = -kRadius; dy <= kRadius; ++dy) {
      for (int dx = -kRadius; dx <= kRadius; ++dx) {
        const int x = static_cast<int>(across * picture.width) + dx;
        const int y = static_cast<int>((1 - up) * picture.height) + dy;
        if (dx * dx + dy * dy <= kRadius * kRadius + 1 && x >= 0 && y >= 0 && x < picture.width &&
            y < picture.height)
          paint(x, y, true);
      }
    }
  }

  int drawn() const { return lesser(points.height, kMostDrawn); }
};

/// Draws the picture, and returns how many points hit.
std::int64_t throw_darts(cuda::Queue& queue, const Darts& darts);

}  // namespace warplight::ops
