#pragma once

#include "compute/ops/filter/window.hpp"

namespace warplight::ops {

void launch_erode(cuda::Queue& queue, const WindowJob& job);
void launch_dilate(cuda::Queue& queue, const WindowJob& job);

/// Whether a window is better done by launch_wide_extreme, whose cost hardly grows with it.
bool is_wide_window(const WindowJob& job);
void launch_wide_extreme(cuda::Queue& queue, const WindowJob& job, bool is_greatest);

/// The last step of a top-hat. `out` holds the background, and gets what stands out from it.
struct Prominence {
  ConstView in;
  View out;
  bool is_dark;
  int colours;  ///< A channel past these is alpha, which is passed on.

  template <class T>
  WARPLIGHT_PORTABLE T of(T sample, T background) const {
    const T high = is_dark ? background : sample;
    const T low = is_dark ? sample : background;
    return high < low ? T{0} : static_cast<T>(high - low);
  }
};

/// With `last`, the dilation or erosion that finishes the background.
void launch_prominence(cuda::Queue& queue, const WindowJob& last, const Prominence& job);

}  // namespace warplight::ops
