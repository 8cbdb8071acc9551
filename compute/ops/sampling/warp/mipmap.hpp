#pragma once

// A mipmap is an image with ever smaller copies of itself. Where a pixel of the result covers
// many of the source, it is read from the two levels whose pixels are nearest its own size.

#include "compute/ops/sampling/warp/interpolation.hpp"

namespace warplight::ops::sampling {

inline constexpr int kMostLevels = 31;

struct Mipmap {
  ConstView level[kMostLevels];  ///< The source, then f32 levels down to a single pixel.
  int levels;
};

WARPLIGHT_PORTABLE int level_size(int size, int level) { return greater(size >> level, 1); }

inline int level_count(int width, int height) {
  int levels = 1;
  while (greater(width, height) >> levels > 0) ++levels;
  return levels;
}

/// Makes each level with `halve(larger)`, which returns the next.
template <class Halve>
Mipmap build_mipmap(const ConstView& image, const Halve& halve) {
  Mipmap mipmap{{image}, level_count(image.width, image.height)};
  for (int i = 1; i < mipmap.levels; ++i) mipmap.level[i] = halve(mipmap.level[i - 1]);
  return mipmap;
}

/// What pixel `index` of the next level covers of an axis of `size`: two pixels, or parts of
/// three if the size is odd.
WARPLIGHT_PORTABLE Window<3> halving_window(int index, int size) {
  if (size == 1) return {{0, 0, 0}, {1, 0, 0}};
  const int first = 2 * index;
  if (size % 2 == 0) return {{first, first + 1, first}, {0.5F, 0.5F, 0}};
  const int half = size / 2;
  const float share = 1 / static_cast<float>(size);
  return {{first, first + 1, first + 2},
          {static_cast<float>(half - index) * share, static_cast<float>(half) * share,
           static_cast<float>(index + 1) * share}};
}

/// A MemorySource whose type is known only at run time, as levels differ from their source.
template <int Channels>
struct LevelSource : MemorySource<float, Channels> {
  WARPLIGHT_PORTABLE Pixel<Channels> read(int x, int y) const {
    const ConstView& level = this->image;
    const int first = x * Channels;
    if (level.dtype == DType::f32) return read_pixel<Channels>(level.row<float>(y) + first);
    if (level.dtype == DType::u8) return read_pixel<Channels>(level.row<std::uint8_t>(y) + first);
    return read_pixel<Channels>(level.row<std::uint16_t>(y) + first);
  }
};

template <int Channels>
WARPLIGHT_PORTABLE void halve_pixel(const ConstView& larger, const View& smaller, int x, int y) {
  const LevelSource<Channels> source{{larger, Border::clamp}};
  write_pixel<float>(
      smaller, x, y,
      gather(source, halving_window(x, larger.width), halving_window(y, larger.height)));
}

/// Where a pixel of the result lies in a mipmap: `blend` of the way from `level` to the next.
struct Footprint {
  Point point;
  int level;
  float blend;
};

WARPLIGHT_PORTABLE Footprint footprint_of(const Mapping& mapping, int x, int y, int levels) {
  const Point point = source_point(mapping, x, y);
  double longest_squared = 1;
  for (int down = 0; down < 2; ++down) {
    const Point next = source_point(mapping, x + 1 - down, y + down);
    double dx = fabs(next.x - point.x);
    // The angle jumps by a whole turn along one ray, although nothing shrinks there.
    if (mapping.form == Mapping::Form::roll) dx = lesser(dx, 2 * mapping.centre.x - dx);
    longest_squared = greater(longest_squared, dx * dx + (next.y - point.y) * (next.y - point.y));
  }
  const float detail =
      lesser(0.5F * log2f(static_cast<float>(longest_squared)), static_cast<float>(levels - 1));
  const int level = static_cast<int>(detail);
  return {point, level, detail - static_cast<float>(level)};
}

/// Blends two levels, each read by `bilinear(level, point)` at a point in its own pixels.
template <int Channels, class Bilinear>
WARPLIGHT_PORTABLE Pixel<Channels> trilinear(const ConstView& image, const Footprint& footprint,
                                             const Bilinear& bilinear) {
  Pixel<Channels> sum = {};
  for (int step = 0; step < (footprint.blend > 0 ? 2 : 1); ++step) {
    const int level = footprint.level + step;
    const Point point = {footprint.point.x * level_size(image.width, level) / image.width,
                         footprint.point.y * level_size(image.height, level) / image.height};
    sum.add(step == 0 ? 1 - footprint.blend : footprint.blend, bilinear(level, point));
  }
  return sum;
}

template <int Channels>
WARPLIGHT_PORTABLE Pixel<Channels> read_mipmap(const Mipmap& mipmap, const Footprint& footprint,
                                               Border border) {
  return trilinear<Channels>(mipmap.level[0], footprint, [&](int level, Point point) {
    return interpolate<2>(LevelSource<Channels>{{mipmap.level[level], border}},
                          {coordinate_of(point.x), coordinate_of(point.y)});
  });
}

}  // namespace warplight::ops::sampling
