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
  WARPLIGHT_PORTABLE int near(float value) const {
    const float place = (value - least) * per_value;
    return place > 0 ? static_cast<int>(lesser(place, static_cast<float>(count - 1))) : 0;
  }

  WARPLIGHT_PORTABLE int of(float value) const {
    const int bin = near(value);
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

  /// The two tiles whose centres a pixel lies between, as places in the curves.
  struct Between {
    int near;
    int far;
    float share;
  };

  WARPLIGHT_PORTABLE static Between between(int pixel, float tiles_per_pixel, int tiles,
                                            int pitch) {
    const float place = greater(static_cast<float>(pixel) * tiles_per_pixel - 0.5F, 0.0F);
    const int near = lesser(static_cast<int>(place), tiles - 1);
    return {near * pitch, lesser(near + 1, tiles - 1) * pitch, place - static_cast<float>(near)};
  }

  WARPLIGHT_PORTABLE float operator()(const Sample& sample) const {
    const Between rows = between(first_row + sample.y, tiles_per_row, down, across * bins.count);
    const Between columns = between(sample.x, tiles_per_column, across, bins.count);
    const int bin = bins.near(sample.value);
    const auto along_row = [&](int row) {
      const float near = curves[static_cast<unsigned>(row + columns.near + bin)];
      return near + columns.share * (curves[static_cast<unsigned>(row + columns.far + bin)] - near);
    };
    const float upper = along_row(rows.near);
    const float level = upper + rows.share * (along_row(rows.far) - upper);
    return is_data(sample.value) ? level : sample.value;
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
      const float change = equalise(sample) * white - sample.value;
      changes[p] = is_data(sample.value) ? change : 0;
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
