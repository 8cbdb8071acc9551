// Medians of middling windows, one bit at a time from the highest. A tile is cut into bit planes,
// so one word holds the same bit of a whole row of a window, and one population count does the work
// of a row of comparisons. The time grows with the side of the window, and not with its area.
//
// Counting bits is the slow part. So rows go two to a word, and the few columns that this leaves
// over take a word each. A bit that is the same in the whole tile, like the top four of a 12-bit
// camera's, is passed over.

#include "compute/cuda/kernel/warp_sum.cuh"
#include "compute/ops/filter/median/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

constexpr int kMostRows = kWarpSize;  // Of two windows, one above the other.
constexpr int kTileRows = 64;
constexpr int kWarps = 8;
constexpr int kHalfWord = 16;
constexpr int kMostColumnsOver = 5;

template <class T>
struct Planes {
  static constexpr int kBits = 8 * sizeof(T);
  static constexpr bool kHasGaps = !std::is_integral_v<T>;
  static constexpr int kCount = kBits + (kHasGaps ? 1 : 0);

  /// For each bit and each row, that bit of 64 neighbouring pixels. Floats have one plane more,
  /// which marks each NaN. An odd number of rows puts each plane in other banks.
  uint2 rows[kCount][kTileRows + kMostRows + 1];
  std::uint32_t varied;  ///< The bits in which any two samples differ.
  /// The same planes for 32 rows of each column, from column kHalfWord on. Only some windows have
  /// room made for them.
  std::uint32_t columns[kCount][kTileRows / kWarpSize + 1][kWarpSize + kMostColumnsOver];
};

// A warp holds a row. Returns the order of any one sample.
template <class T>
__device__ std::uint32_t cut_into_planes(const WindowJob& job, int left, int top, int channel,
                                         Planes<T>& planes) {
  constexpr int kBits = Planes<T>::kBits;
  const int lane = threadIdx.x;
  const int columns[] = {
      inside(left + lane, job.in.width, job.border),
      inside(left + lane + (lane < 2 * job.radius ? kWarpSize : 0), job.in.width, job.border)};
  const std::uint32_t any = order_of(sample_at<T>(job.in, left, top, channel, job.border));
  std::uint32_t varied = 0;
#pragma unroll 4
  for (int row = threadIdx.y; row < kTileRows + 2 * job.radius; row += kWarps) {
    const int y = inside(top + row, job.in.height, job.border);
    const auto sample_in = [&](int x) {
      return x < 0 || y < 0 ? T{0} : job.in.row<T>(y)[x * job.in.channels + channel];
    };
    const T first = sample_in(columns[0]);
    const T second = sample_in(columns[1]);
    varied |= (order_of(first) ^ any) | (order_of(second) ^ any);
    if constexpr (Planes<T>::kHasGaps) {
      planes.rows[lane][row] = {transposed_bits(order_of(first)),
                                transposed_bits(order_of(second))};
      const uint2 gaps{__ballot_sync(kWholeWarp, isnan(first)),
                       __ballot_sync(kWholeWarp, isnan(second))};
      if (lane == 0) planes.rows[kBits][row] = gaps;
    } else {
      const std::uint32_t bits = transposed_bits(order_of(first) | order_of(second) << kBits);
      uint2& plane = planes.rows[lane % kBits][row];
      if (lane < 2 * kBits) (lane < kBits ? plane.x : plane.y) = bits;
    }
  }
  varied = bits_over_lanes(varied);
  if (lane == 0) atomicOr(&planes.varied, varied);
  return any;
}

template <class T>
__device__ void turn_into_columns(Planes<T>& planes) {
  constexpr int kParts = kTileRows / kWarpSize + 1;
  const int lane = threadIdx.x;
#pragma unroll 1
  for (int i = threadIdx.y; i < Planes<T>::kCount * kParts; i += kWarps) {
    const uint2 row = planes.rows[i / kParts][i % kParts * kWarpSize + lane];
    std::uint32_t* columns = planes.columns[i / kParts][i % kParts];
    columns[lane] = transposed_bits(__funnelshift_r(row.x, row.y, kHalfWord));
    const std::uint32_t beyond = transposed_bits(row.y >> kHalfWord);
    if (lane < kMostColumnsOver) columns[kWarpSize + lane] = beyond;
  }
}

/// One bit of each sample of `Rows` rows, from this thread's column on.
template <int Rows>
struct Bits {
  static constexpr int kRowsEach = Rows - 1 <= kHalfWord + kMostColumnsOver ? 2 : 1;
  static constexpr int kColumnsOver = kRowsEach == 2 ? greater(Rows - 1 - kHalfWord, 0) : 0;
  static constexpr int kWords = Rows / kRowsEach + kColumnsOver;

  std::uint32_t words[kWords];

  template <class Row, class Column>
  __device__ __forceinline__ Bits(const Row& row, const Column& column) {
#pragma unroll
    for (int i = 0; i < kWords; ++i) {
      words[i] = i < kColumnsOver ? column(i)
                 : kRowsEach == 1 ? row(i)
                                  : __byte_perm(row(2 * (i - kColumnsOver)),
                                                row(2 * (i - kColumnsOver) + 1), 0x5410);
    }
  }

  template <class T>
  __device__ __forceinline__ static Bits read(const Planes<T>& planes, int plane, int top) {
    const uint2* rows = planes.rows[plane] + top;
    const auto* columns = planes.columns[plane] + top / kWarpSize;
    const unsigned lane = threadIdx.x;
    return Bits(
        [&](int i) { return __funnelshift_r(rows[i].x, rows[i].y, lane); },
        [&](int i) { return __funnelshift_r(columns[0][lane + i], columns[1][lane + i], top); });
  }
};

/// The search for one median. Its candidates are the samples that match it in all its bits so far.
template <int Rows>
struct Selection {
  Bits<Rows> candidates;
  int rank;
  std::uint32_t median;

  __device__ __forceinline__ Selection(int first_row, int side, std::uint32_t settled)
      : candidates(
            [&](int i) { return i >= first_row && i < first_row + side ? (1U << side) - 1 : 0; },
            [&](int) { return ((1U << side) - 1) << first_row; }),
        rank(side * side / 2),
        median(settled) {}

  __device__ __forceinline__ bool has_any(const Bits<Rows>& bits) const {
    std::uint32_t found = 0;
#pragma unroll
    for (int i = 0; i < bits.kWords; ++i) found |= candidates.words[i] & bits.words[i];
    return found != 0;
  }

  __device__ __forceinline__ void settle(int bit, const Bits<Rows>& ones) {
    const auto zeros_in = [&](int i) { return candidates.words[i] & ~ones.words[i]; };
    // A full adder makes two words of three. So many of them leave both units equally busy.
    constexpr int kAdded = Bits<Rows>::kRowsEach == 1 ? Rows / 7 * 3 : 0;
    int zeros = 0;
#pragma unroll
    for (int i = 0; i < kAdded; i += 3) {
      const std::uint32_t a = zeros_in(i);
      const std::uint32_t b = zeros_in(i + 1);
      const std::uint32_t c = zeros_in(i + 2);
      zeros += __popc(a ^ b ^ c) + 2 * __popc((a & b) | (c & (a | b)));
    }
#pragma unroll
    for (int i = kAdded; i < ones.kWords; ++i) zeros += __popc(zeros_in(i));
    const bool is_one = rank >= zeros;
    if (is_one) rank -= zeros, median |= 1U << bit;
    const std::uint32_t flip = is_one ? 0 : ~0U;
#pragma unroll
    for (int i = 0; i < ones.kWords; ++i) candidates.words[i] &= ones.words[i] ^ flip;
  }
};

// A thread finds two medians at a time, which share all their rows but one each.
template <class T, int Rows>
__global__ void __launch_bounds__(kWarpSize* kWarps, 2) median_by_planes(WindowJob job) {
  auto& planes = *dynamic_shared<Planes<T>>();
  const int channel = block_column() % job.in.channels;
  const int left = block_column() / job.in.channels * kWarpSize;
  const int top = block_row() * kTileRows;
  if (threadIdx.x + threadIdx.y == 0) planes.varied = 0;
  __syncthreads();
  const std::uint32_t any =
      cut_into_planes<T>(job, left - job.radius, top - job.radius, channel, planes);
  __syncthreads();
  if constexpr (Bits<Rows>::kColumnsOver > 0) {
    turn_into_columns(planes);
    __syncthreads();
  }
  const int x = left + threadIdx.x;
  if (x >= job.out.width) return;
  const int rows = lesser(kTileRows, job.out.height - top);
  const int side = 2 * job.radius + 1;
#pragma unroll 1
  for (int row = 2 * threadIdx.y; row < rows; row += 2 * kWarps) {
    std::uint32_t open = planes.varied;
    Selection<Rows> pair[] = {{0, side, any & ~open}, {1, side, any & ~open}};
    bool has_gap[2] = {};
    if constexpr (Planes<T>::kHasGaps) {
      const auto gaps = Bits<Rows>::read(planes, Planes<T>::kBits, row);
      has_gap[0] = pair[0].has_any(gaps), has_gap[1] = pair[1].has_any(gaps);
    }
#pragma unroll 1
    while (open != 0) {
      const int bit = 31 - __clz(static_cast<int>(open));
      open ^= 1U << bit;
      const auto ones = Bits<Rows>::read(planes, bit, row);
      pair[0].settle(bit, ones);
      pair[1].settle(bit, ones);
    }
#pragma unroll
    for (int i = 0; i < 2; ++i) {
      if (row + i < rows) {
        job.out.row<T>(top + row + i)[x * job.out.channels + channel] =
            sample_of_order<T>(has_gap[i] ? order_of(NAN) : pair[i].median);
      }
    }
  }
}

/// Registers need their number at compile time, so this takes the first that is enough.
template <class T, int Rows, int... More>
void launch_fitting(Queue& queue, const WindowJob& job) {
  if constexpr (sizeof...(More) > 0) {
    if (2 * job.radius + 2 > Rows) return launch_fitting<T, More...>(queue, job);
  }
  constexpr int kSharedBytes =
      Bits<Rows>::kColumnsOver > 0 ? sizeof(Planes<T>) : offsetof(Planes<T>, columns);
  const dim3 blocks = blocks_of(divide_up(job.in.width, kWarpSize) * job.in.channels,
                                divide_up(job.in.height, kTileRows));
  launch(queue, {"median_by_planes"}, median_by_planes<T, Rows>,
         {blocks, dim3(kWarpSize, kWarps), kSharedBytes}, job);
}

}  // namespace

void launch_median_by_planes(Queue& queue, const WindowJob& job) {
  with_pixel_type(job.in.dtype, [&]<class T>(T) {
    launch_fitting<T, 10, 12, 14, 16, 18, 20, 22, 26, kMostRows>(queue, job);
  });
}

}  // namespace warplight::ops
