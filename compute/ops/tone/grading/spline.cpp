#include "compute/ops/tone/grading/spline.hpp"

#include <algorithm>

#include "compute/core/error.hpp"

namespace warplight::ops::tone {

Knots knots_through(const NumberGrid& points) {
  if (points.cols != 2 || points.rows < 2 || points.rows > Knots::kMost) {
    throw UsageError("points must have 2 to {} rows of x and y, such as 0 0;0.5 0.6;1 1, not {}×{}",
                     Knots::kMost, points.rows, points.cols);
  }
  Knots knots{points.rows};
  const std::span at(knots.at, knots.count);
  for (std::size_t i = 0; i < at.size(); ++i) {
    if (std::max(std::abs(points.numbers[2 * i]), std::abs(points.numbers[2 * i + 1])) > 1e9)
      throw UsageError("points must lie within ±1e9");
    at[i] = {static_cast<float>(points.numbers[2 * i]),
             static_cast<float>(points.numbers[2 * i + 1]), 0};
  }
  std::ranges::sort(at, {}, &Knots::Knot::x);
  const auto width = [&](std::size_t i) { return double{at[i + 1].x} - at[i].x; };
  const auto slope = [&](std::size_t i) { return (double{at[i + 1].y} - at[i].y) / width(i); };
  for (std::size_t i = 0; i + 1 < at.size(); ++i) {
    if (width(i) < 1e-9) throw UsageError("two of the points have the x {}", at[i].x);
  }
  at.front().slope = static_cast<float>(slope(0));
  at.back().slope = static_cast<float>(slope(at.size() - 2));
  // Fritsch and Butland's weighted harmonic mean of the slopes on either side.
  for (std::size_t i = 1; i + 1 < at.size(); ++i) {
    const double before = 2 * width(i) + width(i - 1);
    const double after = width(i) + 2 * width(i - 1);
    if (slope(i - 1) * slope(i) > 0)
      at[i].slope =
          static_cast<float>((before + after) / (before / slope(i - 1) + after / slope(i)));
  }
  return knots;
}

}  // namespace warplight::ops::tone
