#pragma once

// The two passes behind a Summary, written once for the CPU and the GPU.

#include "render/data/cellwise.hpp"

namespace warplight::render {

inline constexpr int kHistogramBins = 1024;

/// What one pass finds in one channel, or in a share of it.
struct Moments {
  double least = HUGE_VAL;
  double most = -HUGE_VAL;
  double least_magnitude = HUGE_VAL;  ///< Above zero.
  double sum = 0;                     ///< Of normalised values, as is `squares`.
  double squares = 0;
  std::int64_t finite = 0;
  std::int64_t non_zero = 0;

  WARPLIGHT_PORTABLE void add(const Moments& other) {
    least = lesser(least, other.least);
    most = greater(most, other.most);
    least_magnitude = lesser(least_magnitude, other.least_magnitude);
    sum += other.sum;
    squares += other.squares;
    finite += other.finite;
    non_zero += other.non_zero;
  }
};

/// Every `step`th sample from `first` up to `end`, counting through the rows. A step that is a
/// multiple of the channels stays within one channel.
struct Stride {
  std::int64_t first;
  std::int64_t end;
  int step;
};

template <class Read, class Visit>
WARPLIGHT_PORTABLE void visit_samples(const ConstView& view, Stride stride, const Visit& visit) {
  constexpr int kInFlight = 8;
  const int width = view.row_samples();
  const int step_x = stride.step % width;
  const int step_y = stride.step / width;
  auto x = static_cast<int>(stride.first % width);
  auto y = static_cast<int>(stride.first / width);
  const auto next = [&] {
    const auto value = Read::read(view, y, x);
    x += step_x;
    y += step_y + (x >= width ? 1 : 0);
    x -= x >= width ? width : 0;
    return value;
  };
  std::int64_t left = stride.first < stride.end
                          ? divide_up<std::int64_t>(stride.end - stride.first, stride.step)
                          : 0;
  for (; left >= kInFlight; left -= kInFlight) {
    typename Read::Real values[kInFlight];
    WARPLIGHT_UNROLL
    for (auto& value : values) value = next();
    WARPLIGHT_UNROLL
    for (const auto value : values) visit(value);
  }
  for (; left > 0; --left) visit(next());
}

/// What the first pass keeps in registers.
template <class Real>
struct Extremes {
  Real least = HUGE_VALF;
  Real most = -HUGE_VALF;
  Real smallest = HUGE_VALF;
  int finite = 0;
  int non_zero = 0;

  WARPLIGHT_PORTABLE void add(Real value) {
    if (!is_finite(value)) return;
    least = lesser(least, value);
    most = greater(most, value);
    smallest = value != 0 ? lesser(smallest, magnitude_of(value)) : smallest;
    finite += 1;
    non_zero += value != 0 ? 1 : 0;
  }

  WARPLIGHT_PORTABLE Moments moments() const {
    return {.least = least,
            .most = most,
            .least_magnitude = smallest,
            .sum = 0,
            .squares = 0,
            .finite = finite,
            .non_zero = non_zero};
  }
};

template <class Read>
WARPLIGHT_PORTABLE Moments scan_extremes(const ConstView& view, Stride stride) {
  Extremes<typename Read::Real> found;
  visit_samples<Read>(view, stride, [&](typename Read::Real value) { found.add(value); });
  return found.moments();
}

/// Calls `count(bin)` for each finite sample.
template <class Read, class Sum, class Count>
WARPLIGHT_PORTABLE Moments scan_spread(const ConstView& view, Stride stride,
                                       Normaliser<typename Read::Real> normalised,
                                       const Count& count) {
  Sum sum = 0;
  Sum squares = 0;
  visit_samples<Read>(view, stride, [&](typename Read::Real value) {
    if (!is_finite(value)) return;
    const auto place = normalised(value);
    sum += place;
    squares += place * place;
    count(
        static_cast<int>(clamp_to<decltype(value)>(place * kHistogramBins, 0, kHistogramBins - 1)));
  });
  return {.sum = sum, .squares = squares};
}

struct Range {
  double low = 0;
  double high = 1;

  bool operator==(const Range&) const = default;
};

/// Fills the Moments of each channel. With a `range` it makes the second pass, and fills
/// kHistogramBins counts for each channel too.
void scan_on_gpu(cuda::Queue& queue, const ConstView& view, const Range* range, Moments* moments,
                 unsigned* histogram);

/// Makes the next level of a pyramid, and the first pass over f32 data on the same way through it.
/// Gives the Moments of each channel, on the GPU, until its next wait.
const Moments* halve_and_scan(cuda::Queue& queue, const Halve<Reader<float>>& halve);

}  // namespace warplight::render
