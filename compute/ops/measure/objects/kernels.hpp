#pragma once

#include "compute/cuda/dispatch/body.hpp"
#include "compute/ops/measure/mask.hpp"

namespace warplight::ops {

/// Of the numbers in an image that are not background.
struct ObjectNumbers {
  double least = INFINITY;
  double most = -INFINITY;
  bool are_whole = true;

  WARPLIGHT_PORTABLE void merge(const ObjectNumbers& other) {
    least = lesser(least, other.least);
    most = greater(most, other.most);
    are_whole = are_whole && other.are_whole;
  }
};

/// Each item is a few neighbouring pixels of a row.
struct ScanObjects {
  using Total = ObjectNumbers;
  static constexpr int kRun = 8;

  ConstView pixels;

  WARPLIGHT_PORTABLE int runs_in_row() const { return divide_up(pixels.width, kRun); }

  WARPLIGHT_PORTABLE void operator()(Total& total, Cell cell) const {
    const int y = cell.row / runs_in_row();
    const int first = cell.row % runs_in_row() * kRun;
    if (pixels.dtype == DType::i32) {
      int least = INT32_MAX;
      int most = INT32_MIN;
      WARPLIGHT_UNROLL
      for (int i = 0; i < kRun; ++i) {
        const int label = pixels.row<int>(y)[lesser(first + i, pixels.width - 1)];
        if (label != 0) least = lesser(least, label), most = greater(most, label);
      }
      if (least <= most) total.merge({1.0 * least, 1.0 * most});
      return;
    }
    double last = 0;
    for (int x = first; x < lesser(first + kRun, pixels.width); ++x) {
      const double number = pixels.at(x, y);
      if (number != last && is_object(number))
        total.merge({number, number, number == floor(number)});
      last = number;
    }
  }
};

/// Writes each pixel's key, or where `numbers` lists the keys in order, its place among them
/// from 1.
struct WriteKeys {
  Mask mask;
  int* keys;
  const int* numbers = nullptr;
  int count = 0;

  WARPLIGHT_PORTABLE void operator()(Cell cell) const {
    int key = mask.key_at(cell.column, cell.row);
    if (key != 0 && numbers != nullptr)
      key = 1 + bisect(0, count, [&](int i) { return numbers[i] < key; });
    keys[cell.row * mask.pixels.width + cell.column] = key;
  }
};

}  // namespace warplight::ops
