#pragma once

#include "compute/cuda/dispatch/body.hpp"

namespace warplight::engine {

/// A fold with a row for each pixel of an image, and a column for each channel.
struct TallySamples {
  struct Total {
    double sum = 0;
    double squares = 0;
    float least = HUGE_VALF;
    float most = -HUGE_VALF;
    int finite = 0;
    int non_zero = 0;

    WARPLIGHT_PORTABLE void merge(const Total& other) {
      sum += other.sum;
      squares += other.squares;
      least = lesser(least, other.least);
      most = greater(most, other.most);
      finite += other.finite;
      non_zero += other.non_zero;
    }
  };

  ConstView image;

  WARPLIGHT_PORTABLE void operator()(Total& total, Cell cell) const {
    const auto sample =
        image.at<float>(cell.row % image.width, cell.row / image.width, cell.column);
    if (fabsf(sample) < HUGE_VALF)
      total.merge({sample, double{sample} * sample, sample, sample, 1, sample != 0 ? 1 : 0});
  }
};

}  // namespace warplight::engine
