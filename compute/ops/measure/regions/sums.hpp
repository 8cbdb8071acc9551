#pragma once

// All that is known of an object can be added up piece by piece, and so tile by tile.

#include "compute/cuda/dispatch/body.hpp"

namespace warplight::ops {

/// The sums that describe each label, in a row for each label from 1 up. Those of its shape are
/// whole numbers, and so exact, as are the others unless the image is f32.
struct RegionSums {
  static constexpr int kGeometry = 4;  ///< Its area, x, y and z. Each channel's sum follows.
  /// As many channels as one pass over the image adds up.
  static constexpr int kAtOnce = 4;
  // With `is_detailed`, these follow, and then three numbers for each channel.
  enum Detail : std::uint8_t {
    kProducts = 0,  ///< xx, xy, yy, xz, yz and zz.
    kSteps = 6,     ///< Of its outline: straight, diagonal and in between.
    kHullArea = 9,
    kExtremes = 10,  ///< The ordered bits of the highest -x, x, -y, y, -z and z.
    kOfShape = 16,
  };
  enum OfChannel : std::uint8_t { kSquares, kLeast, kMost, kOfChannel };

  ConstView labels;
  int height;           ///< Of one plane.
  ConstView intensity;  ///< With no channels if there is none.
  int highest_label;
  double* sums;
  const int* numbers;  ///< What the user calls each label, or null for its own number.
  bool is_detailed;

  WARPLIGHT_PORTABLE int columns() const { return kGeometry + intensity.channels; }
  WARPLIGHT_PORTABLE int stride() const {
    return columns() + (is_detailed ? kOfShape + kOfChannel * intensity.channels : 0);
  }
  WARPLIGHT_PORTABLE double* of(int label) const {
    return sums + std::int64_t{label - 1} * stride();
  }
  WARPLIGHT_PORTABLE double* shape_of(int label) const { return of(label) + columns(); }
  WARPLIGHT_PORTABLE double* channel_of(int label, int channel) const {
    return shape_of(label) + kOfShape + kOfChannel * channel;
  }
};

/// An extreme lies among the sums as its ordered bits, for which an atomic maximum exists.
WARPLIGHT_PORTABLE void raise_extreme(double* extreme, double number) {
  if (!std::isnan(number))
    raise_atomically(reinterpret_cast<std::uint64_t*>(extreme), ordered_bits_of(number));
}
WARPLIGHT_PORTABLE double extreme_in(const double* extreme) {
  std::uint64_t bits = 0;
  memcpy(&bits, extreme, sizeof bits);
  return number_with(bits);
}

/// Each item goes along a stretch of pixels, and adds to an object's sums once for each run of it.
/// A GPU's stretches run down the columns, so that a warp's loads merge; a CPU's along the rows.
struct AddDetails {
  static constexpr int kStretch = 32;

  RegionSums regions;
  bool goes_down;

  WARPLIGHT_PORTABLE void add_run(int label, int x, int row, int length) const {
    const int z = row / regions.height;
    const double y = row - z * regions.height;
    const double n = length;
    const double down = goes_down ? 1 : 0;
    const double across = 1 - down;
    const double steps = n * (n - 1) / 2;
    const double squares = (n - 1) * n * (2 * n - 1) / 6;
    const double sum_x = n * x + across * steps;
    const double sum_y = n * y + down * steps;
    const double products[] = {n * x * x + across * (2.0 * x * steps + squares),
                               n * x * y + steps * (across * y + down * x),
                               n * y * y + down * (2 * y * steps + squares),
                               sum_x * z,
                               sum_y * z,
                               n * z * z};
    const double extremes[] = {-1.0 * x, x + across * (n - 1), -y, y + down * (n - 1), -1.0 * z,
                               1.0 * z};
    double* shape = regions.shape_of(label);
    WARPLIGHT_UNROLL
    for (int i = 0; i < 6; ++i) {
      if (products[i] != 0) add_atomically(shape + RegionSums::kProducts + i, products[i]);
      raise_extreme(shape + RegionSums::kExtremes + i, extremes[i]);
    }
    for (int c = 0; c < regions.intensity.channels; ++c) {
      double sum = 0;
      double least = HUGE_VAL;
      double most = -HUGE_VAL;
      for (int i = 0; i < length; ++i) {
        const double number =
            regions.intensity.at(goes_down ? x : x + i, goes_down ? row + i : row, c);
        sum += number * number;
        least = lesser(least, number);
        most = greater(most, number);
      }
      double* own = regions.channel_of(label, c);
      add_atomically(own + RegionSums::kSquares, sum);
      raise_extreme(own + RegionSums::kLeast, -least);
      raise_extreme(own + RegionSums::kMost, most);
    }
  }

  WARPLIGHT_PORTABLE void operator()(int across, int down) const {
    const ConstView& labels = regions.labels;
    const int first = goes_down ? down * kStretch : 0;
    const int last = goes_down ? lesser(first + kStretch, labels.height) : labels.width;
    const auto label_at = [&](int i) {
      return goes_down ? labels.row<int>(i)[across] : labels.row<int>(down)[i];
    };
    for (int start = first, end = first; start < last; start = end) {
      const int label = label_at(end++);
      const int stop =
          goes_down ? lesser(last, (start / regions.height + 1) * regions.height) : last;
      while (end < stop && label_at(end) == label) ++end;
      if (label > 0)
        add_run(label, goes_down ? across : start, goes_down ? start : down, end - start);
    }
  }
};

}  // namespace warplight::ops
