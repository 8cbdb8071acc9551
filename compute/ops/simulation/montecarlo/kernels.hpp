#pragma once

// Points in the unit square are thrown at the quarter of a disc.

#include "compute/cuda/dispatch/body.hpp"
#include "compute/ops/common/pixel.hpp"

namespace warplight::ops {

WARPLIGHT_PORTABLE bool is_in_disc(double x, double y) { return std::fma(x, x, y * y) < 1; }

template <class T>
struct CountHits {
  using Total = Sums<1>;
  using Pair = StoredPixel<T, 2>;

  ConstView points;

  WARPLIGHT_PORTABLE void operator()(Total& hits, Cell point) const {
    const Pair pair = points.row<Pair>(0)[point.row];
    hits.of[0] += is_in_disc(pair.at[0], pair.at[1]) ? 1 : 0;
  }
};

/// A pixel's colour depends only on where it is, so dots that overlap agree about it.
struct PaintBoard {
  View picture;

  WARPLIGHT_PORTABLE void operator()(int x, int y, bool is_dot = false) const {
    const bool inside = is_in_disc((x + 0.5) / picture.width, 1 - (y + 0.5) / picture.height);
    const unsigned colour =
        is_dot ? (inside ? 0x7CC4FF : 0xF0B95A) : (inside ? 0x1B2A3D : 0x14161B);
    for (int channel = 0; channel < 3; ++channel)
      picture.row<std::uint8_t>(y)[3 * x + channel] =
          static_cast<std::uint8_t>(colour >> (16 - 8 * channel));
  }
};

struct DrawPoints {
  ConstView points;
  View picture;

  WARPLIGHT_PORTABLE void operator()(int point) const {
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
          PaintBoard{picture}(x, y, true);
      }
    }
  }
};

}  // namespace warplight::ops
