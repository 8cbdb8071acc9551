#pragma once

// Filters that need a voxel's whole window at once. The volume is first copied into a larger one of
// f32 that holds its border too, so that no filter has to think of edges or types.

#include "compute/cuda/dispatch/body.hpp"
#include "compute/ops/common/elementary.hpp"
#include "compute/ops/common/no_data.hpp"
#include "compute/ops/filter/denoise/kernels.hpp"
#include "compute/ops/filter/median/kernels.hpp"
#include "compute/ops/filter/median/sorting.hpp"

namespace warplight::ops {

/// A sample that makes every median NaN whose window it is in, if it is one.
struct Gapped {
  float value;
};

template <>
struct Ranks<Gapped> {
  WARPLIGHT_PORTABLE static Gapped low(Gapped a, Gapped b) { return {least_of(a.value, b.value)}; }
  WARPLIGHT_PORTABLE static Gapped high(Gapped a, Gapped b) {
    return {greatest_of(a.value, b.value)};
  }
};

namespace volume {

/// So many neighbouring windows go through a filter together, for the CPU's vector unit. On a GPU
/// the threads of a warp are those neighbours.
inline constexpr int kCpuLanes = 32;
#ifdef __CUDA_ARCH__
inline constexpr int kLanes = 1;
#else
inline constexpr int kLanes = kCpuLanes;
#endif
using Lanes = float[kLanes];

struct Offset {
  int x = 0;
  int y = 0;
  int z = 0;
};

/// The voxels around the first of the lanes.
struct Around {
  const float* centre;
  std::ptrdiff_t row;
  std::ptrdiff_t plane;

  WARPLIGHT_PORTABLE const float* at(int dx, int dy, int dz) const {
    return centre + dz * plane + dy * row + dx;
  }
};

/// Calls `visit(dx, dy, dz)` for each voxel of a window.
template <class Visit>
WARPLIGHT_PORTABLE void for_each_offset(const Offset& radii, const Visit& visit) {
  for (int dz = -radii.z; dz <= radii.z; ++dz) {
    for (int dy = -radii.y; dy <= radii.y; ++dy) {
      for (int dx = -radii.x; dx <= radii.x; ++dx) visit(dx, dy, dz);
    }
  }
}

struct Pad {
  ConstVolume in;
  Volume out;
  Offset margin;
  Border border;

  WARPLIGHT_PORTABLE void operator()(int x, int row) const {
    const int column = inside(x - margin.x, in.width(), border);
    const int y = inside(row % out.height - margin.y, in.height, border);
    const int z = inside(row / out.height - margin.z, in.depth, border);
    out.rows.row<float>(row)[x] =
        column < 0 || y < 0 || z < 0 ? 0 : number_at<float>(in.row(y, z), in.rows.dtype, column);
  }
};

template <class Filter>
struct EachWindow {
  Filter filter;
  ConstVolume padded;
  Offset margin;  ///< Where in that the first window's centre is.
  Volume out;
  int first_row = 0;

  WARPLIGHT_PORTABLE void operator()(int item, int band_row) const {
    const int x = item * kLanes;
    const int row = first_row + band_row;
    const std::ptrdiff_t pitch = padded.rows.stride / static_cast<int>(sizeof(float));
    const float* centre =
        padded.row<float>(row % out.height + margin.y, row / out.height + margin.z);
    Lanes results = {};
    filter(Around{centre + x + margin.x, pitch, pitch * padded.height}, results);
    for (int i = 0; i < lesser(int{kLanes}, out.width() - x); ++i)
      out.rows.set(x + i, row, 0, results[i]);
  }
};

/// A weight for each voxel of the window, in the order in which they are stored.
struct WeightedSum {
  const float* weights;
  Offset radii;

  WARPLIGHT_PORTABLE void operator()(const Around& around, Lanes& sums) const {
    const float* next = weights;
    for_each_offset(radii, [&](int dx, int dy, int dz) {
      const float weight = *next++;
      if (weight == 0) return;  // A NaN that has no weight must not spread.
      for (int i = 0; i < kLanes; ++i) sums[i] += weight * around.at(dx, dy, dz)[i];
    });
  }
};

struct Gradient {
  int axis;  ///< Or -1 for the magnitude.
  float planes_per_pixel;

  WARPLIGHT_PORTABLE void operator()(const Around& around, Lanes& results) const {
    Lanes rises[3] = {};
    WARPLIGHT_UNROLL
    for (int side = 0; side < 9; ++side) {
      const int a = side % 3 - 1;
      const int b = side / 3 - 1;
      const auto weight = static_cast<float>((2 - a * a) * (2 - b * b));
      for (int i = 0; i < kLanes; ++i) {
        rises[0][i] += weight * (around.at(1, a, b)[i] - around.at(-1, a, b)[i]);
        rises[1][i] += weight * (around.at(a, 1, b)[i] - around.at(a, -1, b)[i]);
        rises[2][i] += weight * planes_per_pixel * (around.at(a, b, 1)[i] - around.at(a, b, -1)[i]);
      }
    }
    for (int i = 0; i < kLanes; ++i) {
      const float x = rises[0][i];
      const float y = rises[1][i];
      const float z = rises[2][i];
      results[i] = axis < 0 ? sqrtf(x * x + y * y + z * z) : axis == 0 ? x : axis == 1 ? y : z;
    }
  }
};

/// The median of 3 × 3 voxels in one plane or in three, by sorting networks.
template <int Planes>
struct SmallMedian {
  WARPLIGHT_PORTABLE void operator()(const Around& around, Lanes& medians) const {
#ifndef __CUDACC__
#pragma omp simd
#endif
    for (int i = 0; i < kLanes; ++i) medians[i] = median_of(around, i);
  }

  WARPLIGHT_PORTABLE static List<Gapped, 9> sorted_plane(const Around& around, int lane, int dz) {
    const auto at = [&](int dx, int dy) { return Gapped{around.at(dx, dy, dz)[lane]}; };
    return sorted(List<Gapped, 9>{at(-1, -1), at(0, -1), at(1, -1), at(-1, 0), at(0, 0), at(1, 0),
                                  at(-1, 1), at(0, 1), at(1, 1)});
  }

  WARPLIGHT_PORTABLE static float median_of(const Around& around, int lane) {
    const List<Gapped, 9> own = sorted_plane(around, lane, 0);
    if constexpr (Planes == 1) return own.at[4].value;
    return middle_of(merged(sorted_plane(around, lane, -1), sorted_plane(around, lane, 1)), own)
        .value;
  }
};

/// Settles the median's bits from the highest down: one stays set if no more than half of the
/// window lies below the number that it makes. That takes no memory, and no two threads ever part
/// ways.
struct MedianByBits {
  Offset radii;
  int bits;  ///< 32 for floats, whose bits are put in the order of their values.

  WARPLIGHT_PORTABLE float number_of(std::uint32_t order) const {
    return bits < 32 ? static_cast<float>(order)
                     : sample_of_order<float>(greater(order, order_of(-HUGE_VALF)));
  }

  WARPLIGHT_PORTABLE void operator()(const Around& around, Lanes& medians) const {
    const int half = (2 * radii.x + 1) * (2 * radii.y + 1) * (2 * radii.z + 1) / 2;
    std::uint32_t orders[kLanes] = {};
    for (int bit = bits - 1; bit >= 0; --bit) {
      int below[kLanes] = {};
      for (int i = 0; i < kLanes; ++i) medians[i] = number_of(orders[i] | 1U << bit);
      for_each_offset(radii, [&](int dx, int dy, int dz) {
        // Past infinity the bits are those of NaN, which everything is then below.
        for (int i = 0; i < kLanes; ++i) below[i] += around.at(dx, dy, dz)[i] >= medians[i] ? 0 : 1;
      });
      for (int i = 0; i < kLanes; ++i) orders[i] |= below[i] <= half ? 1U << bit : 0;
    }
    for (int i = 0; i < kLanes; ++i) medians[i] = number_of(orders[i]);
    if (bits < 32) return;
    for_each_offset(radii, [&](int dx, int dy, int dz) {
      for (int i = 0; i < kLanes; ++i)
        medians[i] = std::isnan(around.at(dx, dy, dz)[i]) ? NAN : medians[i];
    });
  }
};

/// A mean whose weights are 2 to the power of −(likeness × squared difference + nearness × squared
/// distance), where the difference is summed over patches: the bilateral filter, or non-local
/// means.
struct WeightedMean {
  Offset radii;
  Offset patch;
  float likeness;
  float nearness;
  float plane_pixels;  ///< The distance between two planes.

  WARPLIGHT_PORTABLE void operator()(const Around& around, Lanes& means) const {
    // Sums of thousands of terms need the digits.
    double shifts[kLanes] = {};
    double totals[kLanes] = {};
    for_each_offset(radii, [&](int dx, int dy, int dz) {
      const Around other{around.at(dx, dy, dz), around.row, around.plane};
      Lanes squares = {};
      for_each_offset(patch, [&](int px, int py, int pz) {
        for (int i = 0; i < kLanes; ++i) {
          const float apart = other.at(px, py, pz)[i] - around.at(px, py, pz)[i];
          squares[i] += apart * apart;
        }
      });
      const float deep = static_cast<float>(dz) * plane_pixels;
      const float power = -nearness * (static_cast<float>(dx * dx + dy * dy) + deep * deep);
      for (int i = 0; i < kLanes; ++i) {
        const float weight = power_of_two(power - likeness * squares[i]);
        totals[i] += weight;
        shifts[i] += weight * (other.centre[i] - around.centre[i]);
      }
    });
    for (int i = 0; i < kLanes; ++i)
      means[i] =
          around.centre[i] + static_cast<float>(shifts[i] / (totals[i] + Denoising::kOwnWeight));
  }
};

}  // namespace volume
}  // namespace warplight::ops
