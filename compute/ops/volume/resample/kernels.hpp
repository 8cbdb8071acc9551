#pragma once

#include "compute/cuda/dispatch/body.hpp"
#include "compute/ops/sampling/warp/interpolation.hpp"

namespace warplight::ops::volume {

using sampling::Coordinate;
using sampling::Filter;

/// One source coordinate as a linear function of the result's voxel, in fixed point.
struct FixedPointPlane {
  sampling::FixedPointLine line;
  std::int64_t per_plane;

  WARPLIGHT_PORTABLE Coordinate at(int x, int y, int z) const {
    return sampling::FixedPointLine{line.origin + per_plane * z, line.per_column, line.per_row}.at(
        x, y);
  }
};

/// An affine map of a volume of one channel.
struct VolumeWarp {
  ConstVolume in;
  Volume out;
  FixedPointPlane source[3];  ///< Along X, Y and Z.
  Filter filter;
  Border border;
};

/// Blends each plane under the filter as an image, and then the planes.
template <int Taps, class T>
WARPLIGHT_PORTABLE float interpolate_voxel(const ConstVolume& in, Border border,
                                           const Coordinate* at) {
  sampling::Window<Taps> windows[3];
  WARPLIGHT_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    windows[axis] = sampling::window_at<Taps>(at[axis]);
    sampling::fold_window(windows[axis], in.size(axis), border);
  }
  float sum = 0;
  WARPLIGHT_UNROLL
  for (int k = 0; k < Taps; ++k) {
    if (windows[2].weight[k] == 0) continue;
    const sampling::MemorySource<T, 1> plane{in.plane(windows[2].index[k]), border};
    sum += windows[2].weight[k] * sampling::gather(plane, windows[0], windows[1]).at[0];
  }
  return sum;
}

template <class T>
struct WarpVoxel : VolumeWarp {
  static constexpr GridThreads kThreads = {.across = 16, .down = 16};

  WARPLIGHT_PORTABLE void operator()(int x, int row) const {
    const int z = row / out.height;
    const int y = row - z * out.height;
    const Coordinate at[3] = {source[0].at(x, y, z), source[1].at(x, y, z), source[2].at(x, y, z)};
    out.rows.template row<T>(row)[x] =
        to_pixel<T>(filter == Filter::nearest    ? interpolate_voxel<1, T>(in, border, at)
                    : filter == Filter::bilinear ? interpolate_voxel<2, T>(in, border, at)
                    : filter == Filter::bicubic  ? interpolate_voxel<4, T>(in, border, at)
                                                 : interpolate_voxel<6, T>(in, border, at));
  }
};

/// One pass of a resize. Each result along the axis is a weighted sum of `taps` voxels.
struct ResizeAlong {
  ConstVolume in;
  Volume out;
  int axis;
  int taps;
  const int* places;  ///< For each tap of each result. Its weight is 0 beyond a border of zeros.
  const float* weights;

  WARPLIGHT_PORTABLE void operator()(int x, int row) const {
    const int z = row / out.height;
    const int y = row - z * out.height;
    const std::ptrdiff_t first = std::ptrdiff_t{axis == 0 ? x : axis == 1 ? y : z} * taps;
    float sum = 0;
    for (std::ptrdiff_t tap = first; tap < first + taps; ++tap) {
      const int at = places[tap];
      if (weights[tap] == 0) continue;  // A NaN that has no weight must not spread.
      sum += weights[tap] * number_at<float>(in.row(axis == 1 ? at : y, axis == 2 ? at : z),
                                             in.rows.dtype, axis == 0 ? at : x);
    }
    out.rows.set(x, row, 0, sum);
  }
};

/// For a nearest or a bilinear filter.
void launch_warp_texture(cuda::Queue& queue, const VolumeWarp& warp);
/// For a bilinear filter.
void launch_warp_bricks(cuda::Queue& queue, const VolumeWarp& warp);

}  // namespace warplight::ops::volume
