#pragma once

#include <cstring>

#include "compute/ops/filter/window.hpp"

namespace warplight::ops {

inline constexpr int kLargestMedianRadius = 100;

// Each method goes as far as it was measured to be the quickest.
constexpr int largest_network_radius(DType dtype) { return dtype == DType::u8 ? 3 : 5; }
constexpr int largest_planes_radius(DType dtype) { return dtype == DType::u8 ? 12 : 15; }

/// An integer that is in the same order as the sample, with a place for NaN too.
template <class T>
WARPLIGHT_PORTABLE std::uint32_t order_of(T sample) {
  if constexpr (std::is_integral_v<T>) {
    return sample;
  } else {
    std::uint32_t bits = 0;
    memcpy(&bits, &sample, sizeof bits);
    return bits >> 31 != 0 ? ~bits : bits | 1U << 31;
  }
}

template <class T>
WARPLIGHT_PORTABLE T sample_of_order(std::uint32_t order) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(order);
  } else {
    const std::uint32_t bits = order >> 31 != 0 ? order ^ 1U << 31 : ~order;
    T sample = 0;
    memcpy(&sample, &bits, sizeof bits);
    return sample;
  }
}

/// For f32 and a radius of 1 or 2. `padded` has `radius` more pixels than `out` on each side.
void small_float_medians(const ConstView& padded, const View& out, int radius);

void launch_median_by_network(cuda::Queue& queue, const WindowJob& job);
/// Of 3 × 3 × 3 voxels.
void launch_median_of_cubes(cuda::Queue& queue, const ConstVolume& in, const Volume& out,
                            Border border);
void launch_median_by_planes(cuda::Queue& queue, const WindowJob& job);
/// For u8.
void launch_median_by_histogram(cuda::Queue& queue, const WindowJob& job);
/// For u16 and f32.
void launch_median_by_sorted_tiles(cuda::Queue& queue, const WindowJob& job);

}  // namespace warplight::ops
