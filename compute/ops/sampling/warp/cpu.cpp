#include "compute/ops/common/lanes.hpp"
#include "compute/ops/sampling/warp/warp.hpp"

namespace warplight::ops::sampling {
namespace {

// The source pixels of a tile stay in the cache at any angle, where those of a row would not.
constexpr int kTileWidth = 128;
constexpr int kTileHeight = 32;
constexpr int kRowsAhead = 4;

/// Makes `count` pixels of row `y`, from column `x`.
using RunFunction = std::function<void(int x, int y, int count)>;

void for_each_run(const View& out, const RunFunction& run) {
  constexpr double kPixelCost = 30;
  for_each_band(out.height, out.width * kPixelCost, [&](int first, int end) {
    for (int top = first; top < end; top += kTileHeight) {
      for (int x = 0; x < out.width; x += kTileWidth) {
        for (int y = top; y < std::min(top + kTileHeight, end); ++y) {
          run(x, y, std::min(kTileWidth, out.width - x));
        }
      }
    }
  });
}

template <class T, int Channels, int Taps>
[[gnu::flatten]] void interpolate_run(const Warp& warp, std::span<const Position> positions, int x,
                                      int y) {
  // Copies, which the compiler need not read again after each store.
  const MemorySource<T, Channels> source{warp.in, warp.border};
  const View out = warp.out;
  for (const Position& position : positions) {
    write_pixel<T>(out, x++, y, interpolate<Taps>(source, position));
  }
}

template <class T, int Channels>
auto interpolator_for(Filter filter) {
  constexpr std::array kByFilter = {
      &interpolate_run<T, Channels, 1>, &interpolate_run<T, Channels, 2>,
      &interpolate_run<T, Channels, 4>, &interpolate_run<T, Channels, 6>};
  return kByFilter.at(static_cast<std::size_t>(filter));
}

/// The commonest case, with a pixel's channels in one vector. Returns false, having done nothing,
/// unless the whole run lies well within the image or wholly in its zero border.
template <class T, int Channels>
WARPLIGHT_VECTORISED bool blend_straight_run(const Warp& warp, int x, int y, int count) {
  const ConstView in = warp.in;
  const Mapping& mapping = warp.mapping;
  const Position from = affine_position(mapping, x, y);
  const Position to = affine_position(mapping, x + count - 1, y);
  const auto [left, right] = std::minmax(from.x.cell, to.x.cell);
  const auto [top, bottom] = std::minmax(from.y.cell, to.y.cell);
  T* out = warp.out.row<T>(y) + x * Channels;
  if (warp.border == Border::zero &&
      (right < -1 || bottom < -1 || left >= in.width || top >= in.height)) {
    std::fill_n(out, count * Channels, T{0});
    return true;
  }
  // Four samples are read for each pixel, however few it has.
  if (left < 0 || top < 0 || right + 4 >= in.width || bottom + 1 >= in.height) return false;

  std::array<float, kTileWidth * Channels + 4> sums;
  for (int i = 0; i < count; ++i) {
    const auto [across, down] = affine_position(mapping, x + i, y);
    const T* above = in.row<T>(down.cell) + across.cell * Channels;
    const T* below = in.row<T>(down.cell + 1) + across.cell * Channels;
    // The hardware does not foresee a slanting walk.
    __builtin_prefetch(in.row<T>(lesser(down.cell + kRowsAhead, in.height - 1)) +
                       across.cell * Channels);
    const auto blend = [](const FourFloats& a, const FourFloats& b, float share) {
      // A NaN that has no weight must not spread.
      return !std::is_integral_v<T> && share == 0 ? a : (1 - share) * a + share * b;
    };
    const FourFloats sum =
        blend(blend(load_four(above), load_four(above + Channels), across.fraction),
              blend(load_four(below), load_four(below + Channels), across.fraction), down.fraction);
    std::memcpy(&sums[i * Channels], &sum, sizeof sum);
  }
  round_samples(sums.data(), out, count * Channels);
  return true;
}

template <int Channels>
void warp_through_mipmap(Call& call, const Warp& warp) {
  call.phase("build mipmap");
  std::vector<Storage> levels;
  const Mipmap mipmap = build_mipmap(warp.in, [&](const ConstView& larger) {
    const Shape shape = Shape::image(DType::f32, level_size(larger.width, 1),
                                     level_size(larger.height, 1), Channels);
    const View smaller = levels.emplace_back(call.temporary(shape)).view();
    for_each_run(smaller, [&](int x, int y, int count) {
      for (int i = x; i < x + count; ++i) halve_pixel<Channels>(larger, smaller, i, y);
    });
    return smaller;
  });
  call.phase("sample mipmap");
  for_each_run(warp.out, [&](int x, int y, int count) {
    for (int i = x; i < x + count; ++i) {
      const Footprint footprint = footprint_of(warp.mapping, i, y, mipmap.levels);
      write_any_pixel(warp.out, i, y, read_mipmap<Channels>(mipmap, footprint, warp.border));
    }
  });
}

}  // namespace

void warp_on_cpu(Call& call, const Warp& warp) {
  if (warp.filter == Filter::mipmap) {
    return with_channel_count(warp.in.channels, [&](auto channels) {
      warp_through_mipmap<decltype(channels)::value>(call, warp);
    });
  }
  const auto interpolator = with_pixel_type(warp.in.dtype, [&]<class T>(T) {
    return with_channel_count(warp.in.channels, [&](auto channels) {
      return interpolator_for<T, decltype(channels)::value>(warp.filter);
    });
  });
  const auto blend_straight = with_pixel_type(warp.in.dtype, [&]<class T>(T) {
    return with_channel_count(warp.in.channels, [](auto channels) {
      return &blend_straight_run<T, decltype(channels)::value>;
    });
  });
  for_each_run(warp.out, [&](int x, int y, int count) {
    if (warp.is_affine_bilinear() && blend_straight(warp, x, y, count)) return;
    std::array<Position, kTileWidth> positions;
    for (int i = 0; i < count; ++i) positions[i] = source_position(warp.mapping, x + i, y);
    interpolator(warp, std::span(positions).first(count), x, y);
  });
}

}  // namespace warplight::ops::sampling
