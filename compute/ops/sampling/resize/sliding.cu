// A resize whose filter has its natural width. Each thread walks down one column of the result. It
// filters each source row along that column once, and keeps the last few sums in registers, so a
// bicubic pixel costs about five loads instead of sixteen, with no table and no barrier.

#include "compute/cuda/kernel/cache.cuh"
#include "compute/ops/sampling/resize/kernels.hpp"
#include "compute/ops/sampling/unconverted.cuh"

namespace warplight::ops::sampling {
namespace {

using namespace cuda;

constexpr int kWalkers = 128;
constexpr int kRowsAhead = 2;

// A long walk filters fewer rows twice. But floats are bound by memory, and only after a short one
// are the rows that two walks share still in the L2 cache. At most a warp.
template <class T>
constexpr int kRowsOfWalk = sizeof(T) == 4 ? 4 : 16;

/// One column's filter along the rows. `Within` the image its taps are neighbours, and need only
/// one address.
template <class T, int Channels, int Taps, bool Within>
class RowFilter {
 public:
  __device__ RowFilter(const Warp& warp, Window<Taps> window) : warp_(warp) {
    if constexpr (!Within) fold_window(window, warp.in.width, warp.border);
#pragma unroll
    for (int i = 0; i < Taps; ++i) {
      columns_[i] = window.index[i] * Channels;
      weights_[i] = window.weight[i] * kFirstGain<T>;
    }
  }

  __device__ __forceinline__ void load(int y) {
    if constexpr (Within) {
      const T* first = warp_.in.row<T>(y) + columns_[0];
      prefetch(reinterpret_cast<const std::byte*>(first) + kRowsAhead * warp_.in.stride);
#pragma unroll
      for (int i = 0; i < Taps; ++i) pixels_[i].load(first + i * Channels);
    } else {
      y = inside(y, warp_.in.height, warp_.border);
#pragma unroll
      for (int i = 0; i < Taps; ++i) {
        pixels_[i] = {};
        if (y >= 0) pixels_[i].load(warp_.in.row<T>(y) + columns_[i]);
      }
    }
  }

  /// Of the row that was loaded last.
  __device__ __forceinline__ Pixel<Channels> sum() const {
    Pixel<Channels> sum = {};
#pragma unroll
    for (int i = 0; i < Taps; ++i) {
      if (std::is_integral_v<T> || weights_[i] != 0) sum.add(weights_[i], pixels_[i].unconverted());
    }
    return sum;
  }

 private:
  const Warp& warp_;
  int columns_[Taps];
  float weights_[Taps];
  LoadedPixel<T, Channels> pixels_[Taps];
};

template <class T, int Channels, int Taps>
__global__ void __launch_bounds__(kWalkers)
    resize_sliding(const __grid_constant__ Warp warp, int rows_each) {
  // Threads past the right edge stay, since their neighbours need the weights that they hold.
  const int x = lesser(thread_x(), warp.out.width - 1);
  const int top = block_row() * rows_each;
  const int steps = lesser(rows_each, warp.out.height - top);
  if (steps <= 0) return;
  const Window<Taps> along = window_at<Taps>(warp.mapping.fixed_x.at(x, 0));
  // The whole warp walks the same rows, so each lane works out the weights of one of them.
  const Window<Taps> down =
      window_at<Taps>(warp.mapping.fixed_y.at(0, top + static_cast<int>(threadIdx.x % kWarpSize)));
  const auto last_row_of = [&](int step) {
    return __shfl_sync(kWholeWarp, down.index[Taps - 1], step);
  };
  const int first_row = last_row_of(0) - (Taps - 1);

  // The rows turn in a ring. The loop is unrolled by its length, so that only renames registers.
  const auto walk = [&](auto across) {
    Pixel<Channels> rows[Taps] = {};
    int y = first_row;
    int awaited = first_row + Taps - 1;
    across.load(y);
    for (int step = 0;;) {
#pragma unroll
      for (int turn = 0; turn < Taps; ++turn, ++y) {
        rows[turn] = across.sum();
        across.load(y + 1);
#pragma unroll 1
        while (awaited == y) {
          Pixel<Channels> sum = {};
#pragma unroll
          for (int i = 0; i < Taps; ++i) {
            const float weight = __shfl_sync(kWholeWarp, down.weight[i], step);
            if (std::is_integral_v<T> || weight != 0) sum.add(weight, rows[(turn + 1 + i) % Taps]);
          }
          store_sums<T>(warp.out, x, top + step, sum);
          if (++step == steps) return;
          awaited = last_row_of(step);
        }
      }
    }
  };

  const int last_row = last_row_of(steps - 1);
  const bool is_within = along.index[0] >= 0 && along.index[Taps - 1] < warp.in.width &&
                         first_row >= 0 && last_row + kRowsAhead + 1 < warp.in.height;
  if (__all_sync(kWholeWarp, is_within))
    return walk(RowFilter<T, Channels, Taps, true>(warp, along));
  walk(RowFilter<T, Channels, Taps, false>(warp, along));
}

}  // namespace

void launch_resize_sliding(Queue& queue, const Warp& warp) {
  with_pixel_type(warp.in.dtype, [&]<class T>(T) {
    // A walk takes in every row, which is no use where the windows lie far apart.
    const int rows_each =
        warp.in.height / warp.out.height >= taps_of(warp.filter) ? 1 : kRowsOfWalk<T>;
    const Grid grid = grid_over(warp.out.width, divide_up(warp.out.height, rows_each), kWalkers, 1);
    with_channel_count(warp.in.channels, [&](auto channels) {
      constexpr int kChannels = decltype(channels)::value;
      const auto kernel = warp.filter == Filter::bicubic ? resize_sliding<T, kChannels, 4>
                                                         : resize_sliding<T, kChannels, 6>;
      launch(queue, {"resize_sliding"}, kernel, grid, warp, rows_each);
    });
  });
}

}  // namespace warplight::ops::sampling
