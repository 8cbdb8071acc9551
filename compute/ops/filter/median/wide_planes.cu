// Medians of windows that are wider than a word, by the method of planes.cu. One thread's registers
// cannot hold such a window's candidates, so a group of lanes takes its rows in turn. Nor would a
// tile fit in shared memory, so the whole picture is cut into bit planes first.

#include "compute/cuda/kernel/warp_sum.cuh"
#include "compute/ops/filter/median/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

constexpr int kWarps = 4;

/// The picture with its border. Rows lie side by side, so that a group's reads are one piece.
struct BitPlanes {
  std::uint32_t* words;
  std::uint32_t* ever;  ///< The bits that are ever set, and then those that are ever clear.
  int bits;
  int planes;  ///< Floats have one more than their bits, which marks each NaN.
  int columns;
  int rows;

  __device__ std::uint32_t* at(int channel, int plane, int column, int row) const {
    return words + (std::int64_t{channel * planes + plane} * columns + column) * rows + row;
  }
};

// A warp cuts one word of each plane.
template <class T>
__global__ void cut_whole_planes(WindowJob job, BitPlanes planes) {
  const int row = thread_y() % planes.rows;
  const int channel = thread_y() / planes.rows;
  if (channel >= job.in.channels) return;
  const int lane = lane_in_warp();
  const T sample =
      sample_at<T>(job.in, thread_x() - job.radius, row - job.radius, channel, job.border);
  const std::uint32_t word = transposed_bits(order_of(sample));
  if (lane < planes.bits) *planes.at(channel, lane, block_column(), row) = word;
  if constexpr (!std::is_integral_v<T>) {
    const std::uint32_t gaps = __ballot_sync(kWholeWarp, isnan(sample));
    if (lane == 0) *planes.at(channel, planes.bits, block_column(), row) = gaps;
  }
  const std::uint32_t set = __ballot_sync(kWholeWarp, word != 0);
  const std::uint32_t clear = __ballot_sync(kWholeWarp, word != ~0U);
  const std::uint32_t seen = lane == 0 ? set : clear;
  if (lane < 2 && (seen & ~planes.ever[lane]) != 0) atomicOr(&planes.ever[lane], seen);
}

/// One lane's share of two windows, one above the other.
template <int Columns, int Lanes, int RowsEach>
class Share {
 public:
  __device__ __forceinline__ Share(const BitPlanes& planes, int channel, int x, int y, int side)
      : planes_(planes), channel_(channel), x_(x), y_(y + threadIdx.x % Lanes) {
#pragma unroll
    for (int i = 0; i < kWords; ++i) {
      const int row = i / Columns * Lanes + threadIdx.x % Lanes;
      const int width = clamp_to(side - i % Columns * kWarpSize, 0, kWarpSize);
      const std::uint32_t mask = __funnelshift_lc(~0U, 0, width);
      candidates_[0][i] = row < side ? mask : 0;
      candidates_[1][i] = row > 0 && row <= side ? mask : 0;
    }
  }

  /// How many candidates of each window have a zero in a plane, in the two halves of a word.
  __device__ __forceinline__ std::uint32_t count_zeros(int plane) {
    const std::uint32_t* first = planes_.at(channel_, plane, x_ / kWarpSize, y_);
    std::uint32_t zeros[2] = {};
#pragma unroll
    for (int i = 0; i < kWords; ++i) {
      const std::uint32_t* word = first + i % Columns * planes_.rows + i / Columns * Lanes;
      ones_[i] = __funnelshift_r(__ldg(word), __ldg(word + planes_.rows), x_);
      zeros[0] += __popc(candidates_[0][i] & ~ones_[i]);
      zeros[1] += __popc(candidates_[1][i] & ~ones_[i]);
    }
    return sum_over_lanes(zeros[0] | zeros[1] << 16, Lanes);
  }

  /// Narrows one window by the plane that was last counted.
  __device__ __forceinline__ void keep(int window, bool ones) {
    const std::uint32_t flip = ones ? 0 : ~0U;
#pragma unroll
    for (int i = 0; i < kWords; ++i) candidates_[window][i] &= ones_[i] ^ flip;
  }

 private:
  static constexpr int kWords = Columns * RowsEach;

  const BitPlanes& planes_;
  int channel_;
  int x_;
  int y_;
  std::uint32_t candidates_[2][kWords];
  std::uint32_t ones_[kWords];
};

template <int Columns, int Lanes, int RowsEach>
__global__ void __launch_bounds__(kWarpSize* kWarps)
    median_by_wide_planes(const __grid_constant__ BitPlanes planes, View out, int top, int side) {
  const int pairs = divide_up(out.height, 2);
  const int channel = thread_y() / pairs;
  if (channel >= out.channels) return;
  const int x = lesser(thread_x() / Lanes, out.width - 1);
  const int y = thread_y() % pairs * 2;
  Share<Columns, Lanes, RowsEach> share(planes, channel, x, top + y, side);
  const std::uint32_t numbers =
      planes.planes > planes.bits ? share.count_zeros(planes.bits) : side * side * 0x10001U;
  const std::uint32_t settled = planes.ever[0] & ~planes.ever[1];
  std::uint32_t medians[] = {settled, settled};
  int ranks[] = {side * side / 2, side * side / 2};
#pragma unroll 1
  for (std::uint32_t open = planes.ever[0] & planes.ever[1]; open != 0;) {
    const int bit = 31 - __clz(static_cast<int>(open));
    open ^= 1U << bit;
    const std::uint32_t both = share.count_zeros(bit);
#pragma unroll
    for (int i = 0; i < 2; ++i) {
      const int zeros = both >> 16 * i & 0xFFFF;
      const bool is_one = ranks[i] >= zeros;
      if (is_one) ranks[i] -= zeros, medians[i] |= 1U << bit;
      share.keep(i, is_one);
    }
  }
  if (thread_x() != x * Lanes) return;
#pragma unroll
  for (int i = 0; i < 2; ++i) {
    if (y + i == out.height) return;
    const int sample = x * out.channels + channel;
    if (out.dtype == DType::u16) {
      out.row<std::uint16_t>(y + i)[sample] = sample_of_order<std::uint16_t>(medians[i]);
    } else {
      const bool has_gap = static_cast<int>(numbers >> 16 * i & 0xFFFF) < side * side;
      out.row<float>(y + i)[sample] = has_gap ? NAN : sample_of_order<float>(medians[i]);
    }
  }
}

struct Sharing {
  int columns;
  int lanes;
  int rows;
  void (*kernel)(BitPlanes, View, int, int);
};

template <int Columns, int Lanes, int RowsEach>
Sharing sharing() {
  return {Columns, Lanes, Lanes * RowsEach, median_by_wide_planes<Columns, Lanes, RowsEach>};
}

Sharing sharing_for(int side) {
  for (const Sharing& one :
       {sharing<2, 4, 10>(), sharing<2, 4, 13>(), sharing<2, 4, 16>(), sharing<3, 8, 9>(),
        sharing<3, 8, 12>(), sharing<4, 16, 7>(), sharing<4, 16, 8>(), sharing<5, 32, 5>()}) {
    if (side < one.rows) return one;
  }
  return sharing<7, 32, 7>();
}

}  // namespace

void launch_median_by_wide_planes(Queue& queue, const WindowJob& job) {
  const ConstView& in = job.in;
  const int side = 2 * job.radius + 1;
  const Sharing way = sharing_for(side);
  const bool is_float = in.dtype == DType::f32;
  const int bits = 8 * size_of(in.dtype);
  BitPlanes planes{nullptr,
                   queue.scratch<std::uint32_t>(2),
                   bits,
                   bits + (is_float ? 1 : 0),
                   divide_up(in.width, kWarpSize) + way.columns,
                   in.height + way.rows};
  planes.words = queue.scratch<std::uint32_t>(std::int64_t{in.channels} * planes.planes *
                                              planes.columns * planes.rows);
  const Label cutting{"cut_whole_planes", {.bytes = 2 * in.bytes()}};
  queue.timed(cutting, [&] {
    queue.zero(planes.ever, 2 * sizeof(std::uint32_t));
    launch(queue, cutting, is_float ? cut_whole_planes<float> : cut_whole_planes<std::uint16_t>,
           grid_over(planes.columns * kWarpSize, planes.rows * in.channels), job, planes);
  });
  const Label label{"median_by_wide_planes"};
  in_bands(queue, label, in.height, 4.0 * bits * way.columns * way.rows * in.row_samples(),
           [&](int first, int count) {
             launch(queue, label, way.kernel,
                    grid_over(in.width * way.lanes, divide_up(count, 2) * in.channels, kWarpSize,
                              kWarps),
                    planes, job.out.band(first, count), first, side);
           });
}

}  // namespace warplight::ops
