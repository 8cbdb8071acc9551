#pragma once

// Reading an image between its pixels, for the CPU and the GPU alike.

#include "compute/core/value/border.hpp"
#include "compute/ops/common/elementary.hpp"
#include "compute/ops/common/pixel.hpp"
#include "compute/ops/sampling/warp/mapping.hpp"

namespace warplight::ops::sampling {

enum class Filter : std::uint8_t { nearest, bilinear, bicubic, lanczos, mipmap };

/// How many pixels a filter spans along one axis.
WARPLIGHT_PORTABLE constexpr int taps_of(Filter filter) {
  if (filter == Filter::nearest) return 1;
  return filter == Filter::bicubic ? 4 : filter == Filter::lanczos ? 6 : 2;
}

/// The weight, before normalising, of a pixel `distance` away under the filter that spans `taps`.
WARPLIGHT_PORTABLE float filter_weight(int taps, float distance) {
  const float d = fabsf(distance);
  if (2 * d >= static_cast<float>(taps)) return 0;
  if (taps == 2) return 1 - d;
  if (taps == 4) {  // Catmull-Rom.
    return d < 1 ? (1.5F * d - 2.5F) * d * d + 1 : -0.5F * (d - 1) * (d - 2) * (d - 2);
  }
  if (d < 1e-4F) return 1;
  return static_cast<float>(3 / (kPi * kPi)) * sine_of_half_turns(d) *
         sine_of_half_turns(d * (1.0F / 3)) / (d * d);
}

/// The pixels that a filter covers along one axis.
template <int Taps>
struct Window {
  int index[Taps];
  float weight[Taps];
};

template <int Taps>
WARPLIGHT_PORTABLE Window<Taps> window_at(Coordinate at) {
  if constexpr (Taps == 1) {
    return {{at.nearest()}, {1}};
  } else if constexpr (Taps == 2) {
    return {{at.cell, at.cell + 1}, {1 - at.fraction, at.fraction}};
  } else if constexpr (Taps == 4) {  // What filter_weight gives, with no need to ask which piece.
    const float f = at.fraction;
    const float g = 1 - f;
    return {{at.cell - 1, at.cell, at.cell + 1, at.cell + 2},
            {-0.5F * f * g * g, (1.5F * f - 2.5F) * f * f + 1, (1.5F * g - 2.5F) * g * g + 1,
             -0.5F * g * f * f}};
  } else {
    Window<Taps> window;
    float total = 0;
    WARPLIGHT_UNROLL
    for (int i = 0; i < Taps; ++i) {
      const int offset = i + 1 - Taps / 2;
      window.index[i] = at.cell + offset;
      window.weight[i] = filter_weight(Taps, static_cast<float>(offset) - at.fraction);
      total += window.weight[i];
    }
    const float scale = 1 / total;  // The others sum to 1 by themselves.
    WARPLIGHT_UNROLL
    for (float& weight : window.weight) weight *= scale;
    return window;
  }
}

/// Applies a border to a window. A tap that falls on a zero loses its weight.
template <int Taps>
WARPLIGHT_PORTABLE void fold_window(Window<Taps>& window, int size, Border border) {
  if (window.index[0] >= 0 && window.index[Taps - 1] < size) return;
  WARPLIGHT_UNROLL
  for (int i = 0; i < Taps; ++i) {
    const int index = inside(window.index[i], size, border);
    if (index < 0) window.weight[i] = 0;
    window.index[i] = index < 0 ? clamp_to(window.index[i], 0, size - 1) : index;
  }
}

/// An image in plain memory, and what lies beyond it.
template <class T, int Channels>
struct MemorySource {
  using Result = Pixel<Channels>;
  static constexpr bool kIsFinite = std::is_integral_v<T>;

  ConstView image;
  Border border;

  template <int Taps>
  WARPLIGHT_PORTABLE void fold(Window<Taps>& across, Window<Taps>& down) const {
    fold_window(across, image.width, border);
    fold_window(down, image.height, border);
  }

  WARPLIGHT_PORTABLE Result read(int x, int y) const {
    return read_pixel<Channels>(image.row<T>(y) + x * Channels);
  }
};

/// The weighted sum of the pixels under two windows that need no more folding.
template <int Taps, class Source>
WARPLIGHT_PORTABLE typename Source::Result gather(const Source& source, const Window<Taps>& across,
                                                  const Window<Taps>& down) {
  typename Source::Result sum = {};
  WARPLIGHT_UNROLL
  for (int j = 0; j < Taps; ++j) {
    typename Source::Result row = {};
    WARPLIGHT_UNROLL
    for (int i = 0; i < Taps; ++i) {
      // A NaN that has no weight must not spread.
      const bool counts = Source::kIsFinite || (across.weight[i] != 0 && down.weight[j] != 0);
      typename Source::Result pixel = {};
      if (counts) pixel = source.read(across.index[i], down.index[j]);
      row.add(across.weight[i], pixel);
    }
    sum.add(down.weight[j], row);
  }
  return sum;
}

template <int Taps, class Source>
WARPLIGHT_PORTABLE typename Source::Result interpolate(const Source& source, Position position) {
  Window<Taps> across = window_at<Taps>(position.x);
  Window<Taps> down = window_at<Taps>(position.y);
  source.fold(across, down);
  return gather(source, across, down);
}

template <class Source>
WARPLIGHT_PORTABLE typename Source::Result interpolate(const Source& source, Position position,
                                                       Filter filter) {
  if (filter == Filter::nearest) return interpolate<1>(source, position);
  if (filter == Filter::bilinear) return interpolate<2>(source, position);
  if (filter == Filter::bicubic) return interpolate<4>(source, position);
  return interpolate<6>(source, position);
}

}  // namespace warplight::ops::sampling
