#pragma once

#include <functional>

#include <opencv2/core.hpp>

#include "compute/core/value/border.hpp"

namespace warplight::ops {

/// An OpenCV header over a view's own memory. OpenCV has no read-only kind.
cv::Mat as_mat(const ConstView& view);

/// Runs a neighbourhood filter on all cores, which most of OpenCV's do not do by themselves.
///
/// `filter(in, out, border)` is called for bands of rows. It passes `border` to OpenCV, and leaves
/// `out` its size and type. `in` is a window on a larger image, from which OpenCV's filters take
/// up to `radius` pixels around it. For `wrap`, which they refuse, that image is a padded copy.
void filter_in_bands(const ConstView& in, const View& out, int radius, Border border,
                     const std::function<void(const cv::Mat&, cv::Mat&, int)>& filter);

/// OpenCV's constant for a border.
int opencv_border(Border border);

}  // namespace warplight::ops
