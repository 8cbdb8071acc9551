#pragma once

#include "compute/cuda/dispatch/body.hpp"
#include "compute/ops/common/no_data.hpp"
#include "compute/ops/filter/gaussian/kernels.hpp"

namespace warplight::ops {

enum EdgeStrength : std::uint8_t { kNoEdge, kWeakEdge, kStrongEdge };

struct Canny {
  /// A straight step has two equal gradients side by side. Those within this share of each other
  /// count as equal, so that the first of them wins, and not whichever rounding favours.
  static constexpr float kTie = 1e-4F;

  ConstView in;
  View out;  ///< u8, with one channel.
  GaussianWeights weights;
  float shares[4];   ///< Of each channel in the brightness, which is 1 at full scale.
  float alpha_unit;  ///< Turns the last channel into a factor of the brightness, or is 0.
  float low;
  float high;
};

struct CannyPass {
  static constexpr GridThreads kThreads = {64, 4};
};

/// NaN where there is no data, since the rim of a gap is no edge.
template <class T>
WARPLIGHT_PORTABLE float brightness_at(const Canny& canny, int channels, int x, int y) {
  const T* pixel = canny.in.row<T>(y) + x * channels;
  float sum = 0;
  WARPLIGHT_UNROLL
  for (int c = 0; c < 4; ++c) {
    if (c < channels) sum += canny.shares[c] * pixel[c];
  }
  if (channels > 1 && canny.alpha_unit != 0) sum = sum * canny.alpha_unit * pixel[channels - 1];
  return std::is_integral_v<T> || is_data(sum) ? sum : NAN;
}

template <class T>
struct FindBrightness : CannyPass {
  Canny canny;
  View gray;

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    gray.row<float>(y)[x] = brightness_at<T>(canny, canny.in.channels, x, y);
  }
};

struct Slope {
  float x;
  float y;

  WARPLIGHT_PORTABLE float size() const { return sqrtf(x * x + y * y); }
};

/// Sobel's gradient, from columns `left`, `x` and `right` of three rows.
WARPLIGHT_PORTABLE Slope slope_of(const float* above, const float* row, const float* below,
                                  int left, int x, int right) {
  return {
      (above[right] - above[left]) + 2 * (row[right] - row[left]) + (below[right] - below[left]),
      (below[left] - above[left]) + 2 * (below[x] - above[x]) + (below[right] - above[right])};
}

WARPLIGHT_PORTABLE Slope slope_at(const ConstView& smooth, int left, int x, int right, int y) {
  return slope_of(smooth.row<float>(greater(y - 1, 0)), smooth.row<float>(y),
                  smooth.row<float>(lesser(y + 1, smooth.height - 1)), left, x, right);
}

/// An edge is where the gradient is larger than one step before and after, along its own direction.
WARPLIGHT_PORTABLE EdgeStrength edge_at(const ConstView& smooth, const ConstView& sizes, int x,
                                        int y, float low, float high) {
  const float size = sizes.row<float>(y)[x];
  if (!(size >= low) || x == 0 || y == 0 || x == sizes.width - 1 || y == sizes.height - 1) {
    return kNoEdge;
  }
  const Slope slope = slope_at(smooth, x - 1, x, x + 1, y);
  const bool across = fabsf(slope.x) >= fabsf(slope.y);
  const float lean = across ? slope.y / slope.x : slope.x / slope.y;
  const int aside = lean < 0 ? -1 : 1;
  const auto beside = [&](int way) {
    const float straight = across ? sizes.row<float>(y)[x + way] : sizes.row<float>(y + way)[x];
    const float diagonal = across ? sizes.row<float>(y + way * aside)[x + way]
                                  : sizes.row<float>(y + way)[x + way * aside];
    return straight + fabsf(lean) * (diagonal - straight);
  };
  const bool is_crest =
      size * (1 - Canny::kTie) > beside(-1) && size * (1 + Canny::kTie) >= beside(1);
  return !is_crest ? kNoEdge : size >= high ? kStrongEdge : kWeakEdge;
}

struct FindGradientSizes : CannyPass {
  ConstView smooth;
  View sizes;

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    sizes.row<float>(y)[x] =
        slope_at(smooth, greater(x - 1, 0), x, lesser(x + 1, sizes.width - 1), y).size();
  }
};

struct FindCrests : CannyPass {
  ConstView smooth;
  ConstView sizes;
  float low;
  float high;
  View edges;

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    edges.row<std::uint8_t>(y)[x] = edge_at(smooth, sizes, x, y, low, high);
  }
};

struct FindStrongChains : CannyPass {
  ConstView edges;
  const int* chains;
  std::uint8_t* is_strong;

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    if (edges.row<std::uint8_t>(y)[x] == kStrongEdge)
      store_atomically(is_strong + chains[y * edges.width + x], std::uint8_t{1});
  }
};

/// The passes up to FindCrests in one kernel. It does nothing and returns false if the blur is too
/// wide for a tile.
bool launch_crests_in_tiles(cuda::Queue& queue, const Canny& canny);

}  // namespace warplight::ops
