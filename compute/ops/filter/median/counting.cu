// Medians of windows that are too wide for a word of bits. Both kernels read a padded copy of
// the image, which keeps the border out of their loops.

#include "compute/cuda/kernel/launch.cuh"
#include "compute/ops/filter/median/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

template <class T>
__global__ void pad_by_border(WindowJob job) {
  const int x = thread_x();
  const int y = thread_y();
  if (x >= job.out.width || y >= job.out.height) return;
  for (int c = 0; c < job.in.channels; ++c) {
    job.out.row<T>(y)[x * job.in.channels + c] =
        sample_at<T>(job.in, x - job.radius, y - job.radius, c, job.border);
  }
}

constexpr int kLevels = 256;
constexpr int kWalkers = 2 * kWarpSize;
constexpr int kWalkRows = 128;

// Huang's algorithm, for bytes. A thread walks down a column with a histogram of its window: one
// row enters and one leaves, and the median moves a few levels.
__global__ void __launch_bounds__(kWalkers)
    median_by_histogram(ConstView padded, View out, int side) {
  // The two warps share each word, so that every lane has a bank to itself at any level.
  __shared__ std::uint16_t histograms[kLevels][kWalkers];
  const int own = threadIdx.x % kWarpSize * 2 + threadIdx.x / kWarpSize;
  const int sample = thread_x();
  const int top = block_row() * kWalkRows;
  if (sample >= out.row_samples() || top >= out.height) return;
  for (auto& level : histograms) level[own] = 0;

  int median = 0;
  int below = 0;
  const auto tally = [&](int y, int change) {
    const std::uint8_t* row = padded.row<std::uint8_t>(y) + sample;
#pragma unroll 4
    for (int j = 0; j < side; ++j) {
      const int level = __ldg(row + j * out.channels);
      histograms[level][own] += change;
      below += level < median ? change : 0;
    }
  };
  const int rank = side * side / 2;
  for (int i = 0; i < side - 1; ++i) tally(top + i, 1);
  for (int y = top; y < lesser(top + kWalkRows, out.height); ++y) {
    tally(y + side - 1, 1);
    while (below > rank) below -= histograms[--median][own];
    while (below + histograms[median][own] <= rank) below += histograms[median++][own];
    out.row<std::uint8_t>(y)[sample] = static_cast<std::uint8_t>(median);
    tally(y, -1);
  }
}

// Wider samples have too many levels for that. Each pass counts the samples up to a pivot, and
// moves one bound to the nearest sample on the median's side, so gaps between values cost nothing.
template <class T>
__global__ void median_by_bisection(ConstView padded, View out, int side) {
  const int sample = thread_x();
  const int y = thread_y();
  if (sample >= out.row_samples() || y >= out.height) return;
  if constexpr (!std::is_integral_v<T>) {
    bool has_gap = false;
    for (int i = 0; i < side; ++i) {
      const T* row = padded.row<T>(y + i) + sample;
      for (int j = 0; j < side; ++j) has_gap |= isnan(row[j * out.channels]);
    }
    if (has_gap) {
      out.row<T>(y)[sample] = NAN;
      return;
    }
  }

  std::uint32_t low = 0;
  std::uint32_t high = ~0U;
  std::uint32_t pivot = order_of(padded.row<T>(y + side / 2)[sample + side / 2 * out.channels]);
  while (low < high) {
    int count = 0;
    // Unsigned differences wrap, so a sample on the wrong side is never the nearest.
    std::uint32_t gap_below = ~0U;
    std::uint32_t gap_above = ~0U;
    for (int i = 0; i < side; ++i) {
      const T* row = padded.row<T>(y + i) + sample;
#pragma unroll 4
      for (int j = 0; j < side; ++j) {
        const std::uint32_t order = order_of(row[j * out.channels]);
        count += order <= pivot ? 1 : 0;
        gap_below = min(gap_below, pivot - order);
        gap_above = min(gap_above, order - pivot - 1);
      }
    }
    // With nothing on one side, that side's gap has wrapped round to the far extreme.
    if (count == 0) high = min(high, pivot - gap_below);
    if (count == side * side) low = max(low, pivot + 1 + gap_above);
    if (count > side * side / 2) {
      high = pivot - gap_below;
    } else {
      low = pivot + 1 + gap_above;
    }
    pivot = low + (high - low) / 2;
  }
  out.row<T>(y)[sample] = sample_of_order<T>(low);
}

}  // namespace

void launch_median_by_counting(Queue& queue, const WindowJob& job) {
  const ConstView& in = job.in;
  const int side = 2 * job.radius + 1;
  const View padded =
      queue.scratch_image(in.dtype, in.width + side - 1, in.height + side - 1, in.channels);
  with_pixel_type(in.dtype, [&]<class T>(T) {
    launch(queue, {"pad_by_border", {.bytes = in.bytes() + padded.bytes()}}, pad_by_border<T>,
           grid_over(padded.width, padded.height), WindowJob{in, padded, job.border, job.radius});
    constexpr bool kBytes = sizeof(T) == 1;
    const Label label{kBytes ? "median_by_histogram" : "median_by_bisection"};
    const double sample_operations = kBytes ? 4.0 * side : 8.0 * side * side;
    in_bands(queue, label, in.height, sample_operations * in.row_samples(),
             [&](int first, int count) {
               const ConstView from = padded.band(first, count + side - 1);
               const View to = job.out.band(first, count);
               if constexpr (kBytes) {
                 launch(queue, label, median_by_histogram,
                        grid_over(in.row_samples(), divide_up(count, kWalkRows), kWalkers, 1), from,
                        to, side);
               } else {
                 launch(queue, label, median_by_bisection<T>, grid_over(in.row_samples(), count),
                        from, to, side);
               }
             });
  });
}

}  // namespace warplight::ops
