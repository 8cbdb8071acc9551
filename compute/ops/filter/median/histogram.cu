// Wide medians of bytes. The kernel reads a padded copy of the image, which keeps the border out of
// its loops.

#include "compute/cuda/kernel/launch.cuh"
#include "compute/ops/filter/median/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

__global__ void pad_by_border(WindowJob job) {
  using T = std::uint8_t;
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

}  // namespace

void launch_median_by_histogram(Queue& queue, const WindowJob& job) {
  const ConstView& in = job.in;
  const int side = 2 * job.radius + 1;
  const View padded =
      queue.scratch_image(in.dtype, in.width + side - 1, in.height + side - 1, in.channels);
  launch(queue, {"pad_by_border", {.bytes = in.bytes() + padded.bytes()}}, pad_by_border,
         grid_over(padded.width, padded.height), WindowJob{in, padded, job.border, job.radius});
  const Label label{"median_by_histogram"};
  in_bands(queue, label, in.height, 4.0 * side * in.row_samples(), [&](int first, int count) {
    launch(queue, label, median_by_histogram,
           grid_over(in.row_samples(), divide_up(count, kWalkRows), kWalkers, 1),
           padded.band(first, count + side - 1), job.out.band(first, count), side);
  });
}

}  // namespace warplight::ops
