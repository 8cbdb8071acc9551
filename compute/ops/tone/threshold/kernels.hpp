#pragma once

#include "compute/ops/common/no_data.hpp"
#include "compute/ops/filter/window.hpp"
#include "compute/ops/tone/pointwise/sample.hpp"

namespace warplight::ops::tone {

/// NaN is on neither side, so it is never in a mask.
template <class Real>
WARPLIGHT_PORTABLE bool is_selected(Real value, Real level, bool inverts) {
  return inverts ? value <= level : value > level;
}

struct Cut : SampleFunction {
  static constexpr bool kIsCurve = true;
  static constexpr bool kWantsStored = true;

  float level;
  bool inverts;

  WARPLIGHT_PORTABLE float operator()(const Sample& sample) const {
    return is_selected(sample.value, level, inverts) ? 1 : 0;
  }
};

inline constexpr int kMostAdaptiveRadius = 512;

/// The sum of some floats, and how many of them are data.
struct alignas(16) WindowSum {
  double sum;
  double count;

  WARPLIGHT_PORTABLE WindowSum operator+(const WindowSum& other) const {
    return {sum + other.sum, count + other.count};
  }
};

/// Compares each pixel of a one-channel image with the mean of the data in the square around it,
/// with the edges repeated. The sums of integers are exact.
template <class T>
struct AdaptiveCut {
  using Item = std::conditional_t<sizeof(T) == 1, int,
                                  std::conditional_t<sizeof(T) == 2, double, WindowSum>>;

  WindowJob job;
  double offset;  ///< In stored values.
  bool inverts;

  WARPLIGHT_PORTABLE static Item enter(T value) {
    if constexpr (std::is_integral_v<T>) {
      return value;
    } else {
      return {is_data(value) ? value : 0.0, is_data(value) ? 1.0 : 0.0};
    }
  }
  WARPLIGHT_PORTABLE static Item of(const Item& a, const Item& b) { return a + b; }

  WARPLIGHT_PORTABLE void leave(const Item& window, int x, int y) const {
    WindowSum total{};
    if constexpr (std::is_integral_v<T>) {
      total = {static_cast<double>(window), (2.0 * job.radius + 1) * (2 * job.radius + 1)};
    } else {
      total = window;
    }
    const double scaled = job.in.row<T>(y)[x] * total.count;
    job.out.row<std::uint8_t>(y)[x] =
        is_selected(scaled, total.sum - offset * total.count, inverts) ? 255 : 0;
  }
};

void launch_adaptive_cut(cuda::Queue& queue, const WindowJob& job, double offset, bool inverts);

}  // namespace warplight::ops::tone
