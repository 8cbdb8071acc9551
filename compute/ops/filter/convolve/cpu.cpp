#include "compute/ops/filter/convolve/cpu.hpp"

#include <array>
#include <bit>
#include <mutex>

#include <opencv2/imgproc.hpp>

#include "compute/ops/common/opencv.hpp"
#include "compute/ops/filter/neighbourhood.hpp"

namespace warplight::ops {
namespace {

/// From this many weights on, OpenCV may multiply spectra instead of summing windows.
constexpr int kFewestForTransform = 50;

/// The least magnitude above zero, and the greatest, as bits. Those keep the order of the numbers,
/// and put NaN last.
struct Magnitudes {
  std::uint32_t least = ~0U;
  std::uint32_t greatest = 0;
};

WARPLIGHT_VECTORISED Magnitudes magnitudes_of(const ConstView& rows) {
  std::uint32_t least = ~0U;
  std::uint32_t greatest = 0;
  for (int y = 0; y < rows.height; ++y) {
    for (const float sample : std::span(rows.row<float>(y), rows.row_samples())) {
      const auto bits = std::bit_cast<std::uint32_t>(std::abs(sample));
      least = lesser(least, bits - 1);  // Zero wraps round, and is out of the way.
      greatest = greater(greatest, bits);
    }
  }
  return {least, greatest};
}

/// A transform in f64 spreads 2^-53 of its largest sample over the whole image. That is harmless
/// while it is no more than the rounding in f32 of the smallest.
bool suits_a_transform(const ConstView& image) {
  Magnitudes all;
  std::mutex mutex;
  for_each_band(image.height, image.row_samples(), [&](int first, int end) {
    const Magnitudes part = magnitudes_of(image.band(first, end - first));
    const std::scoped_lock lock(mutex);
    all = {lesser(all.least, part.least), greater(all.greatest, part.greatest)};
  });
  return all.greatest == 0 ||
         std::bit_cast<float>(all.greatest) < 0x1p30 * std::bit_cast<float>(all.least + 1);
}

/// `corner` is where the first weight lies for the first result. A weight of zero is left out, so
/// that a NaN under it is too.
WARPLIGHT_VECTORISED void sum_windows(const Stencil& stencil, const float* weights,
                                      const float* corner, std::ptrdiff_t pitch, float* results,
                                      int count) {
  constexpr int kRun = 1024;
  std::array<float, kRun> part;
  std::array<double, kRun> sums;
  for (int first = 0; first < count; first += kRun) {
    const int run = lesser(kRun, count - first);
    sums.fill(0);
    for (int j = 0; j < stencil.rows; ++j) {
      part.fill(0);
      for (int i = 0; i < stencil.cols; ++i) {
        const float weight = weights[j * stencil.cols + i];
        if (weight == 0) continue;
        const float* samples = corner + j * pitch + i * stencil.in.channels + first;
        for (int k = 0; k < run; ++k) part[k] += weight * samples[k];
      }
      for (int k = 0; k < run; ++k) sums[k] += part[k];
    }
    for (int k = 0; k < run; ++k) results[first + k] = static_cast<float>(sums[k]);
  }
}

void filter_directly(const Call& call, const Stencil& stencil, const float* weights, int margin) {
  const auto filter_strip = [&](const ConstView& padded, int first) {
    for (int y = 0; y < padded.height - 2 * margin; ++y) {
      if (call.stop_token().stop_requested()) throw Cancelled();
      const float* corner = padded.row<float>(y + margin - stencil.above()) +
                            (margin - stencil.left()) * padded.channels;
      sum_windows(stencil, weights, corner, padded.stride / size_of(DType::f32),
                  stencil.out.row<float>(first + y), stencil.out.row_samples());
    }
  };
  for_each_padded_strip(call, margin, stencil.rows * stencil.cols / 4.0, filter_strip);
}

}  // namespace

void apply_stencil(const Call& call, const Stencil& stencil, float* weights) {
  const int margin = greater(stencil.rows, stencil.cols) / 2;
  if (stencil.in.dtype == DType::f32 && stencil.rows * stencil.cols >= kFewestForTransform &&
      !suits_a_transform(stencil.in)) {
    filter_directly(call, stencil, weights, margin);
  } else {
    const cv::Mat kernel(stencil.rows, stencil.cols, CV_32F, weights);
    const cv::Point anchor(stencil.left(), stencil.above());
    filter_in_bands(stencil.in, stencil.out, margin, stencil.border,
                    [&](const cv::Mat& in, cv::Mat& out, int border) {
                      cv::filter2D(in, out, out.depth(), kernel, anchor, 0, border);
                    });
  }
  pass_alpha_on(stencil.in, stencil.out, stencil.colours);
}

}  // namespace warplight::ops
