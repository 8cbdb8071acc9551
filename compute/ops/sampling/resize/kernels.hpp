#pragma once

#include "compute/ops/sampling/warp/kernels.hpp"

namespace warplight::ops::sampling {

/// One direction of a resize. Every result along it is a weighted sum of `taps` neighbours.
struct Axis {
  int size;        ///< Of the result.
  double step;     ///< Source pixels from one result to the next.
  double stretch;  ///< How much the filter is widened, which is `step` when it antialiases.
  int filter_taps;
  int taps;
  int first_result = 0;  ///< Where a piece and its source begin in the whole.
  int first_source = 0;

  /// The source pixel of a result's first tap, which may lie outside the image.
  WARPLIGHT_PORTABLE int first_tap(int index) const {
    const double centre = (first_result + index + 0.5) * step;
    if (filter_taps == 1) return coordinate_of(centre).nearest() - first_source;
    return coordinate_of(centre - filter_taps * stretch / 2).cell + 1 - first_source;
  }

  /// Writes the weights of one result, and returns its first tap.
  WARPLIGHT_PORTABLE int weigh(int index, float* weights) const {
    const int first = first_tap(index);
    const double start = first_source + first + 0.5 - (first_result + index + 0.5) * step;
    const double squeeze = 1 / stretch;
    const auto weight_of = [&](int tap) {
      const auto distance = static_cast<float>((start + tap) * squeeze);
      return filter_taps == 1 ? 1 : filter_weight(filter_taps, distance);
    };
    double total = 0;
#ifdef __CUDA_ARCH__
    // Working a weight out twice takes a GPU less time than reading it back.
    for (int i = 0; i < taps; ++i) total += weight_of(i);
    const auto scale = static_cast<float>(1 / total);
    for (int i = 0; i < taps; ++i) weights[i] = weight_of(i) * scale;
#else
    for (int i = 0; i < taps; ++i) total += weights[i] = weight_of(i);
    const auto scale = static_cast<float>(1 / total);
    for (int i = 0; i < taps; ++i) weights[i] *= scale;
#endif
    return first;
  }
};

struct Axes {
  Axis across;
  Axis down;

  bool is_stretched() const { return across.stretch > 1 || down.stretch > 1; }
};

struct Resize {
  ConstView in;
  View out;
  Axes axes;
  Border border;
};

void launch_resize_global(cuda::Queue& queue, const Resize& resize);
void launch_resize_texture(cuda::Queue& queue, const Resize& resize);
void launch_resize_tiled(cuda::Queue& queue, const Resize& resize);
/// For bicubic and Lanczos filters of their natural width, and an affine mapping that only scales.
void launch_resize_sliding(cuda::Queue& queue, const Warp& warp);

}  // namespace warplight::ops::sampling
