// Medians of middling windows, one bit at a time from the highest. A tile is cut into bit planes,
// so one word holds the same bit of a whole row of a window, and one population count does the work
// of a row of comparisons. The time grows with the side of the window, and not with its area.

#include "compute/cuda/kernel/launch.cuh"
#include "compute/ops/filter/median/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

constexpr int kMostSide = 2 * kLargestPlanesRadius + 1;
constexpr int kTileRows = 32;
constexpr int kWarps = 8;

template <class T>
constexpr int kBits = 8 * sizeof(T);

/// For each bit and each row, that bit of 64 neighbouring pixels. Floats have one plane more, which
/// marks each NaN.
template <class T>
using Planes = uint2[kBits<T> + (std::is_integral_v<T> ? 0 : 1)][kTileRows + kMostSide];

// A warp holds a row, and each vote gathers one plane of it.
template <class T>
__device__ void cut_into_planes(const WindowJob& job, int left, int top, int channel,
                                Planes<T>& planes) {
  const int lane = threadIdx.x;
  for (int row = threadIdx.y; row < kTileRows + 2 * job.radius; row += kWarps) {
    const T first = sample_at<T>(job.in, left + lane, top + row, channel, job.border);
    const T second = sample_at<T>(job.in, left + lane + kWarpSize, top + row, channel, job.border);
    const auto vote = [&](int bit, bool in_first, bool in_second) {
      const uint2 plane{__ballot_sync(kWholeWarp, in_first), __ballot_sync(kWholeWarp, in_second)};
      if (lane == 0) planes[bit][row] = plane;
    };
    if constexpr (!std::is_integral_v<T>) vote(kBits<T>, isnan(first), isnan(second));
#pragma unroll 8
    for (int bit = 0; bit < kBits<T>; ++bit) {
      vote(bit, (order_of(first) >> bit & 1) != 0, (order_of(second) >> bit & 1) != 0);
    }
  }
}

// The candidates are the samples that match the median in all its bits so far. Rows past `side`
// have none.
template <class T, int Rows>
__device__ std::uint32_t select_median(const Planes<T>& planes, int row, int side) {
  std::uint32_t candidates[Rows];
#pragma unroll
  for (int i = 0; i < Rows; ++i) candidates[i] = i < side ? (1U << side) - 1 : 0;
  if constexpr (!std::is_integral_v<T>) {
    std::uint32_t gaps = 0;
#pragma unroll
    for (int i = 0; i < Rows; ++i) {
      const uint2 plane = planes[kBits<T>][row + i];
      gaps |= candidates[i] & __funnelshift_r(plane.x, plane.y, threadIdx.x);
    }
    if (gaps != 0) return order_of(NAN);
  }
  int rank = side * side / 2;
  std::uint32_t median = 0;
#pragma unroll 1
  for (int bit = kBits<T> - 1; bit >= 0; --bit) {
    std::uint32_t ones[Rows];
    int zeros = 0;
#pragma unroll
    for (int i = 0; i < Rows; ++i) {
      const uint2 plane = planes[bit][row + i];
      ones[i] = __funnelshift_r(plane.x, plane.y, threadIdx.x);
      zeros += __popc(candidates[i] & ~ones[i]);
    }
    const bool is_one = rank >= zeros;
    if (is_one) rank -= zeros, median |= 1U << bit;
    const std::uint32_t flip = is_one ? 0 : ~0U;
#pragma unroll
    for (int i = 0; i < Rows; ++i) candidates[i] &= ones[i] ^ flip;
  }
  return median;
}

template <class T, int Rows>
__global__ void __launch_bounds__(kWarpSize* kWarps) median_by_planes(WindowJob job) {
  __shared__ Planes<T> planes;
  const int channel = block_column() % job.in.channels;
  const int left = block_column() / job.in.channels * kWarpSize;
  const int top = block_row() * kTileRows;
  cut_into_planes<T>(job, left - job.radius, top - job.radius, channel, planes);
  __syncthreads();
  const int x = left + threadIdx.x;
  if (x >= job.out.width) return;
  for (int row = threadIdx.y; row < lesser(kTileRows, job.out.height - top); row += kWarps) {
    job.out.row<T>(top + row)[x * job.out.channels + channel] =
        sample_of_order<T>(select_median<T, Rows>(planes, row, 2 * job.radius + 1));
  }
}

}  // namespace

void launch_median_by_planes(Queue& queue, const WindowJob& job) {
  const int side = 2 * job.radius + 1;
  const dim3 blocks = blocks_of(divide_up(job.in.width, kWarpSize) * job.in.channels,
                                divide_up(job.in.height, kTileRows));
  with_pixel_type(job.in.dtype, [&]<class T>(T) {
    // Registers need their number at compile time.
    const auto kernel = side <= 11   ? median_by_planes<T, 11>
                        : side <= 15 ? median_by_planes<T, 15>
                        : side <= 21 ? median_by_planes<T, 21>
                                     : median_by_planes<T, kMostSide>;
    launch(queue, {"median_by_planes"}, kernel, {blocks, dim3(kWarpSize, kWarps)}, job);
  });
}

}  // namespace warplight::ops
