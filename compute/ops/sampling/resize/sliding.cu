// A resize whose filter has its natural width. Each thread walks down one column of the result. It
// filters each source row along that column once, and keeps the last few sums in registers, so a
// bicubic pixel costs about five loads instead of sixteen, with no table and no barrier.

#include "compute/cuda/launch.cuh"
#include "compute/ops/sampling/resize/kernels.hpp"

namespace warplight::ops::sampling {
namespace {

using namespace cuda;

constexpr int kWalkedRows = 16;  // At most a warp.
constexpr int kWalkers = 128;
constexpr int kRowsAhead = 2;

template <class T, int Channels, int Taps>
__device__ __forceinline__ Pixel<Channels> filter_row(const Warp& warp, const Window<Taps>& across,
                                                      int y) {
  Window<1> row{{y}, {1}};
  fold_window(row, warp.in.height, warp.border);
  const T* samples = warp.in.row<T>(row.index[0]);
  // The next rows are asked for early, because a thread has only one row's loads in flight.
  if (kRowsAhead > 0 && row.index[0] + kRowsAhead < warp.in.height) {
    const T* ahead = warp.in.row<T>(row.index[0] + kRowsAhead) + across.index[0] * Channels;
    asm volatile("prefetch.global.L2 [%0];" ::"l"(ahead));
  }
  Pixel<Channels> pixels[Taps];
#pragma unroll
  for (int i = 0; i < Taps; ++i)
    pixels[i] = read_pixel<Channels>(samples + across.index[i] * Channels);
  Pixel<Channels> sum = {};
#pragma unroll
  for (int i = 0; i < Taps; ++i) {
    if (std::is_integral_v<T> || across.weight[i] != 0) sum.add(across.weight[i], pixels[i]);
  }
  return row.weight[0] != 0 ? sum : Pixel<Channels>{};
}

template <class T, int Channels, int Taps>
__global__ void resize_sliding(Warp warp) {
  // Threads past the right edge stay, since their neighbours need the weights that they hold.
  const int x = lesser(thread_x(), warp.out.width - 1);
  const int top = block_row() * kWalkedRows;
  Window<Taps> across = window_at<Taps>(warp.mapping.fixed_x.at(x, 0));
  fold_window(across, warp.in.width, warp.border);
  // The whole warp walks the same rows, so each lane works out the weights of one of them.
  const Window<Taps> down =
      window_at<Taps>(warp.mapping.fixed_y.at(0, top + static_cast<int>(threadIdx.x % kWarpSize)));

  Pixel<Channels> rows[Taps] = {};
  int next = -Taps;
#pragma unroll 1
  for (int step = 0; step < lesser(kWalkedRows, warp.out.height - top); ++step) {
    const int first = __shfl_sync(kWholeWarp, down.index[0], step);
#pragma unroll 1
    for (next = greater(next, first); next < first + Taps; ++next) {
#pragma unroll
      for (int i = 1; i < Taps; ++i) rows[i - 1] = rows[i];
      rows[Taps - 1] = filter_row<T, Channels>(warp, across, next);
    }
    Pixel<Channels> sum = {};
#pragma unroll
    for (int i = 0; i < Taps; ++i) {
      const float weight = __shfl_sync(kWholeWarp, down.weight[i], step);
      if (std::is_integral_v<T> || weight != 0) sum.add(weight, rows[i]);
    }
    if (x == thread_x()) write_pixel<T>(warp.out, x, top + step, sum);
  }
}

}  // namespace

void launch_resize_sliding(Queue& queue, const Warp& warp) {
  const Grid grid = grid_over(warp.out.width, divide_up(warp.out.height, kWalkedRows), kWalkers, 1);
  with_pixel_type(warp.in.dtype, [&]<class T>(T) {
    with_channel_count(warp.in.channels, [&](auto channels) {
      constexpr int kChannels = decltype(channels)::value;
      const auto kernel = warp.filter == Filter::bicubic ? resize_sliding<T, kChannels, 4>
                                                         : resize_sliding<T, kChannels, 6>;
      launch(queue, {"resize_sliding"}, kernel, grid, warp);
    });
  });
}

}  // namespace warplight::ops::sampling
