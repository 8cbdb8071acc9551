// A resize whose filter has its natural width. Each thread walks down one column of the result. It
// filters each source row along that column once, and keeps the last few sums in registers, so a
// bicubic pixel costs about five loads instead of sixteen, with no table and no barrier.

#include "compute/ops/sampling/resize/kernels.hpp"
#include "compute/ops/sampling/unconverted.cuh"

namespace warplight::ops::sampling {
namespace {

using namespace cuda;

constexpr int kWalkers = 128;

// A long walk filters fewer rows twice. But floats are bound by memory, and only after a short one
// are the rows that two walks share still in the L2 cache. At most a warp.
template <class T>
constexpr int kRowsOfWalk = sizeof(T) == 4 ? 4 : 16;

/// One column's filter along the rows.
template <class T, int Channels, int Taps>
class RowFilter {
 public:
  __device__ RowFilter(const Warp& warp, int x) {
    Window<Taps> window = window_at<Taps>(warp.mapping.fixed_x.at(x, 0));
    fold_window(window, warp.in.width, warp.border);
#pragma unroll
    for (int i = 0; i < Taps; ++i) {
      offsets_[i] = window.index[i] * static_cast<unsigned>(Channels * sizeof(T));
      weights_[i] = window.weight[i] * kFirstGain<T>;
    }
  }

  __device__ __forceinline__ void prefetch(const std::byte* row) const {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(row + offsets_[0]));
  }

  __device__ __forceinline__ Pixel<Channels> operator()(const std::byte* row) const {
    Pixel<Channels> pixels[Taps];
#pragma unroll
    for (int i = 0; i < Taps; ++i) {
      pixels[i] = read_unconverted<Channels>(reinterpret_cast<const T*>(row + offsets_[i]));
    }
    Pixel<Channels> sum = {};
#pragma unroll
    for (int i = 0; i < Taps; ++i) {
      if (std::is_integral_v<T> || weights_[i] != 0) sum.add(weights_[i], pixels[i]);
    }
    return sum;
  }

 private:
  unsigned offsets_[Taps];
  float weights_[Taps];
};

template <class T, int Channels, int Taps>
__global__ void __launch_bounds__(kWalkers) resize_sliding(Warp warp) {
  constexpr int kRowsAhead = sizeof(T) == 4 ? 1 : 2;
  // Threads past the right edge stay, since their neighbours need the weights that they hold.
  const int x = lesser(thread_x(), warp.out.width - 1);
  const int top = block_row() * kRowsOfWalk<T>;
  const RowFilter<T, Channels, Taps> across(warp, x);
  // The whole warp walks the same rows, so each lane works out the weights of one of them.
  const Window<Taps> down =
      window_at<Taps>(warp.mapping.fixed_y.at(0, top + static_cast<int>(threadIdx.x % kWarpSize)));

  const auto walk = [&](const auto& filter_row) {
    Pixel<Channels> rows[Taps] = {};
    int next = -Taps;
    const int steps = lesser(kRowsOfWalk<T>, warp.out.height - top);
#pragma unroll 1
    for (int step = 0; step < steps; ++step) {
      const int first = __shfl_sync(kWholeWarp, down.index[0], step);
#pragma unroll 1
      for (next = greater(next, first); next < first + Taps; ++next) {
#pragma unroll
        for (int i = 1; i < Taps; ++i) rows[i - 1] = rows[i];
        rows[Taps - 1] = filter_row(next);
      }
      Pixel<Channels> sum = {};
#pragma unroll
      for (int i = 0; i < Taps; ++i) {
        const float weight = __shfl_sync(kWholeWarp, down.weight[i], step);
        if (std::is_integral_v<T> || weight != 0) sum.add(weight, rows[i]);
      }
      if (x == thread_x()) store_sums<T>(warp.out, x, top + step, sum);
    }
  };

  const int first_row = __shfl_sync(kWholeWarp, down.index[0], 0);
  const int last_row = __shfl_sync(kWholeWarp, down.index[Taps - 1], kRowsOfWalk<T> - 1);
  if (first_row >= 0 && last_row < warp.in.height) {
    // Rows are asked for early, because a thread has only one row's loads in flight.
    return walk([&](int y) {
      if (y + kRowsAhead <= last_row) across.prefetch(warp.in.row(y + kRowsAhead));
      return across(warp.in.row(y));
    });
  }
  walk([&](int y) {
    const int row = inside(y, warp.in.height, warp.border);
    return row < 0 ? Pixel<Channels>{} : across(warp.in.row(row));
  });
}

}  // namespace

void launch_resize_sliding(Queue& queue, const Warp& warp) {
  with_pixel_type(warp.in.dtype, [&]<class T>(T) {
    const Grid grid =
        grid_over(warp.out.width, divide_up(warp.out.height, kRowsOfWalk<T>), kWalkers, 1);
    with_channel_count(warp.in.channels, [&](auto channels) {
      constexpr int kChannels = decltype(channels)::value;
      const auto kernel = warp.filter == Filter::bicubic ? resize_sliding<T, kChannels, 4>
                                                         : resize_sliding<T, kChannels, 6>;
      launch(queue, {"resize_sliding"}, kernel, grid, warp);
    });
  });
}

}  // namespace warplight::ops::sampling
