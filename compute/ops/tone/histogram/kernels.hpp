#pragma once

#include "compute/ops/common/no_data.hpp"
#include "compute/ops/tone/pointwise/pixels.hpp"
#include "compute/ops/tone/pointwise/sample.hpp"

namespace warplight::ops::tone {

/// Of the stored values that are data. `least` is above `most` if there are none.
struct ValueRange {
  float least = INFINITY;
  float most = -INFINITY;

  void include(const ValueRange& other) {
    *this = {lesser(least, other.least), greater(most, other.most)};
  }
};

/// Equal bins of stored values.
struct Bins {
  float least;
  float per_value;
  int count;
  /// If set, the bins' width, for checking each value against edges that are rounded to f32 as
  /// NumPy's are. It decides where the values go that lie on an edge.
  double exact_width = 0;

  WARPLIGHT_PORTABLE float edge(int bin) const {
    return static_cast<float>(least + bin * exact_width);
  }

  /// Any value gets a bin, even NaN.
  WARPLIGHT_PORTABLE int of(float value) const {
    const float place = (value - least) * per_value;
    const int bin = place > 0 ? static_cast<int>(lesser(place, static_cast<float>(count - 1))) : 0;
    if (exact_width == 0) return bin;
    if (bin > 0 && value < edge(bin)) return bin - 1;
    return bin + 1 < count && value >= edge(bin + 1) ? bin + 1 : bin;
  }
};

/// A one-channel image cut into tiles, each with a histogram of its data.
struct Tiling {
  ConstView image;
  Bins bins;
  int across = 1;
  int down = 1;

  WARPLIGHT_PORTABLE int tiles() const { return across * down; }
  WARPLIGHT_PORTABLE int left_of(int column) const {
    return static_cast<int>(std::int64_t{column} * image.width / across);
  }
  WARPLIGHT_PORTABLE int top_of(int row) const {
    return static_cast<int>(std::int64_t{row} * image.height / down);
  }
};

using Count = unsigned long long;  // What CUDA's 64-bit atomics take.

/// How one histogram becomes a curve from bins to 0..1.
struct CurveRule {
  /// No bin counts for more than this many times the mean. With 0 there is no limit, and the
  /// curve starts from 0 at the first bin.
  double clip;
  int bins;

  WARPLIGHT_PORTABLE Count limit(Count total) const {
    if (clip == 0) return total;
    return greater<Count>(static_cast<Count>(clip * static_cast<double>(total) / bins), 1);
  }

  /// `reached` sums the limited counts up to and including `bin`, and `kept` all of them.
  WARPLIGHT_PORTABLE float level(int bin, Count reached, Count kept, Count total,
                                 Count first) const {
    if (clip == 0) {
      return static_cast<float>(reached - first) /
             static_cast<float>(greater<Count>(total - first, 1));
    }
    // What was cut off is dealt out evenly, and the remainder at equal intervals, as in OpenCV.
    const Count excess = total - kept;
    const auto remainder = static_cast<int>(excess % bins);
    reached += excess / bins * (bin + 1);
    if (remainder > 0) reached += lesser(remainder, bin / (bins / remainder) + 1);
    return static_cast<float>(reached) / static_cast<float>(greater<Count>(total, 1));
  }
};

/// Looks a value up in the curves of the four nearest tiles, and blends the answers.
struct Equalise : SampleFunction {
  static constexpr bool kWantsStored = true;

  const float* curves;
  Bins bins;
  int across;
  int down;
  float tiles_per_column;
  float tiles_per_row;
  int first_row = 0;  ///< Of the samples, in the whole image.

  WARPLIGHT_PORTABLE float operator()(const Sample& sample) const {
    if (!is_data(sample.value)) return sample.value;
    const float* levels = curves + bins.of(sample.value);
    if (across * down == 1) return *levels;

    const float x = greater(static_cast<float>(sample.x) * tiles_per_column - 0.5F, 0.0F);
    const float y = greater(static_cast<float>(first_row + sample.y) * tiles_per_row - 0.5F, 0.0F);
    const int left = lesser(static_cast<int>(x), across - 1);
    const int top = lesser(static_cast<int>(y), down - 1);
    const auto along_row = [&](int row) {
      const float near = levels[(row * across + left) * bins.count];
      const float far = levels[(row * across + lesser(left + 1, across - 1)) * bins.count];
      return near + (x - static_cast<float>(left)) * (far - near);
    };
    const float upper = along_row(top);
    const float lower = along_row(lesser(top + 1, down - 1));
    return upper + (y - static_cast<float>(top)) * (lower - upper);
  }
};

/// Moves all the colours of a pixel by the change that the curves make to its brightness.
struct MoveColours {
  static constexpr GridThreads kThreads = {.across = 128, .down = 2};

  Operand in;
  ConstView gray;
  View out;
  Equalise equalise;

  WARPLIGHT_VECTORISED WARPLIGHT_PORTABLE void operator()(int item, int y) const {
    const int x = Pixels::first_column(item);
    if (x >= out.width) return;
    Pixels grays;
    Pixels pixels;
    load_pixels(gray, x, y, grays);
    load_pixels(in.image, x, y, pixels);
    const float white = full_scale(out.dtype);
    float* changes = grays.at[0];
    WARPLIGHT_UNROLL
    for (int p = 0; p < pixels.count; ++p) {
      const Sample sample{changes[p], 1, false, 0, 1, x + p * Pixels::kPitch, y, 0};
      changes[p] = is_data(sample.value) ? equalise(sample) * white - sample.value : 0;
    }
    WARPLIGHT_UNROLL
    for (int c = 0; c < pixels.places; ++c) {
      if (c >= in.colours()) break;
      WARPLIGHT_UNROLL
      for (int p = 0; p < pixels.count; ++p) pixels.at[c][p] += changes[p];
    }
    store_pixels(out, x, y, pixels);
  }
};

/// Waits for the answer.
ValueRange launch_range(cuda::Queue& queue, const ConstView& image);
/// `counts` and `curves` hold one row of bins for each tile.
void launch_histograms(cuda::Queue& queue, const Tiling& tiling, Count* counts);
void launch_curves(cuda::Queue& queue, const CurveRule& rule, int tiles, const Count* counts,
                   float* curves);

}  // namespace warplight::ops::tone
