#pragma once

// The last steps of the operations that compare a voxel with what its window gave.

#include "compute/ops/filter/unsharp/kernels.hpp"
#include "compute/ops/morphology/extremes/kernels.hpp"
#include "compute/ops/tone/threshold/kernels.hpp"

namespace warplight::ops::volume {

struct Sharpen {
  ConstView in;
  ConstView blurred;
  View out;
  Sharpening sharpening;

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    out.set(x, y, 0, sharpening.of(in.at<float>(x, y), blurred.row<float>(y)[x]));
  }
};

struct SubtractBackground {
  Prominence job;

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    job.out.set(x, y, 0, job.of(job.in.at<float>(x, y), job.out.at<float>(x, y)));
  }
};

struct CutAtMean {
  ConstView in;
  ConstView sums;
  ConstView counts;  ///< Of the data in each window. With none, all of `voxels` are data.
  double voxels;
  double offset;
  bool inverts;
  View out;

  WARPLIGHT_PORTABLE void operator()(int x, int y) const {
    const double count = counts.data != nullptr ? counts.row<double>(y)[x] : voxels;
    const double level = fma(-offset, count, sums.row<double>(y)[x]);
    out.row<std::uint8_t>(y)[x] = tone::is_selected(in.at(x, y) * count, level, inverts) ? 255 : 0;
  }
};

}  // namespace warplight::ops::volume
