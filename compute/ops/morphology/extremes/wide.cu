// The least or the greatest of a wide window, for whole numbers.
//
// A line lies in shared memory. If each place holds the extreme of the n samples from it, four of
// those give the extreme of 4n. So a window of 201 takes four rounds, and one of 1001 takes five.
// Samples stay packed in words throughout.

#include "compute/core/value/border.hpp"
#include "compute/cuda/kernel/launch.cuh"
#include "compute/ops/morphology/extremes/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

constexpr int kThreads = 512;
constexpr int kMostWords = 8000;  // Twice these fit in any card's shared memory.
constexpr int kStripWords = 8;    // Down the columns, a block takes one sector of each row.

template <class T, bool Greatest>
__device__ __forceinline__ unsigned extreme_of(unsigned a, unsigned b, unsigned c, unsigned d) {
  const auto of_halves = [](unsigned p, unsigned q, unsigned r, unsigned s) {
    return Greatest ? __vimax3_u16x2(p, q, __vmaxu2(r, s)) : __vimin3_u16x2(p, q, __vminu2(r, s));
  };
  if constexpr (sizeof(T) == 2) return of_halves(a, b, c, d);
  // There is an instruction for halves and none for bytes, but a half's top byte decides.
  return __byte_perm(of_halves(a, b, c, d), of_halves(a << 8, b << 8, c << 8, d << 8), 0x3715);
}

template <bool IsAligned>
__device__ __forceinline__ unsigned word_at(const unsigned* words, int byte) {
  const unsigned* pair = words + byte / 4;
  return IsAligned ? pair[0] : __funnelshift_r(pair[0], pair[1], byte % 4 * 8);
}

/// Returns the line in which each sample is the extreme of `side` from it, `pitch` bytes apart.
template <class T, bool Greatest, bool IsAligned>
__device__ __forceinline__ const unsigned* widen(unsigned* line, unsigned* spare, int words,
                                                 int side, int pitch) {
  for (int span = 1; span < side;) {
    const int reach = lesser(3 * span, side - span);
    const int bytes[] = {lesser(span, reach) * pitch, lesser(2 * span, reach) * pitch,
                         reach * pitch};
    words -= bytes[2] / 4;
    __syncthreads();
#pragma unroll 4
    for (int i = threadIdx.x; i < words; i += kThreads) {
      spare[i] = extreme_of<T, Greatest>(line[i], word_at<IsAligned>(line + i, bytes[0]),
                                         word_at<IsAligned>(line + i, bytes[1]),
                                         word_at<IsAligned>(line + i, bytes[2]));
    }
    unsigned* const used = line;
    line = spare;
    spare = used;
    span += reach;
  }
  __syncthreads();
  return line;
}

__device__ __attribute__((noinline)) unsigned word_beyond_edge(const std::byte* row, int width,
                                                               int pitch, Border border,
                                                               int first_byte) {
  unsigned word = 0;
  for (int i = 0; i < 4; ++i) {
    const int byte = first_byte + i;
    const int pixel = (byte - (byte < 0 ? pitch - 1 : 0)) / pitch;
    const int source = inside(pixel, width, border);
    if (source >= 0)
      word |= static_cast<unsigned>(row[std::int64_t{source - pixel} * pitch + byte]) << 8 * i;
  }
  return word;
}

/// A block makes `own` words of one row.
template <class T, bool Greatest>
__global__ void __launch_bounds__(kThreads) extreme_along_rows(WindowJob job, int own) {
  const int y = block_row();
  if (y >= job.in.height) return;
  const int pitch = job.in.channels * sizeof(T);
  const int margin = divide_up(job.radius * pitch, 4);
  const int words = own + 2 * margin;
  const int first = block_column() * own;
  const int row_bytes = job.in.width * pitch;
  unsigned* line = dynamic_shared<unsigned>();
#pragma unroll 4
  for (int i = threadIdx.x; i < words; i += kThreads) {
    const int word = first - margin + i;
    line[i] = word >= 0 && word < row_bytes / 4
                  ? job.in.row<unsigned>(y)[word]
                  : word_beyond_edge(job.in.row(y), job.in.width, pitch, job.border, 4 * word);
  }
  const unsigned* found =
      widen<T, Greatest, false>(line, line + words + 1, words, 2 * job.radius + 1, pitch);
  for (int i = threadIdx.x; i < own && 4 * (first + i) < row_bytes; i += kThreads)
    job.out.row<unsigned>(y)[first + i] =
        word_at<false>(found + i, 4 * margin - job.radius * pitch);
}

/// A block makes `own` rows of a strip.
template <class T, bool Greatest>
__global__ void __launch_bounds__(kThreads) extreme_down_columns(WindowJob job, int own) {
  const int words = (own + 2 * job.radius) * kStripWords;
  const int left = block_column() * kStripWords;
  const int top = block_row() * own;
  unsigned* line = dynamic_shared<unsigned>();
#pragma unroll 4
  for (int i = 4 * threadIdx.x; i < words; i += 4 * kThreads) {
    const int y = inside(top - job.radius + i / kStripWords, job.in.height, job.border);
    store_pack(line + i, y < 0 ? Pack<unsigned, 4>{}
                               : load_pack<4>(job.in.row<unsigned>(y) + left + i % kStripWords));
  }
  const unsigned* found =
      widen<T, Greatest, true>(line, line + words, words, 2 * job.radius + 1, 4 * kStripWords);
  for (int i = 4 * threadIdx.x; i < lesser(own, job.in.height - top) * kStripWords;
       i += 4 * kThreads) {
    store_pack(job.out.row<unsigned>(top + i / kStripWords) + left + i % kStripWords,
               load_pack<4>(found + i));
  }
}

template <class T, bool Greatest>
void launch_both(Queue& queue, const WindowJob& job) {
  const ConstView& in = job.in;
  const View between = queue.scratch_image(in.dtype, in.width, in.height, in.channels);
  const Cost cost{.bytes = 2 * in.bytes()};
  const int pitch = in.channels * static_cast<int>(sizeof(T));
  const int row_words = divide_up(in.width * pitch, 4);
  const int margins = 2 * divide_up(job.radius * pitch, 4);
  const int across = divide_up(row_words, kMostWords - margins);
  const int words = divide_up(row_words, across);
  launch(queue, {"extreme_along_rows", cost}, extreme_along_rows<T, Greatest>,
         {blocks_of(across, in.height), kThreads, 8 * (words + margins + 1)},
         WindowJob{in, between, job.border, job.radius}, words);
  const int down = divide_up(in.height, kMostWords / kStripWords - 2 * job.radius);
  const int rows = divide_up(in.height, down);
  launch(queue, {"extreme_down_columns", cost}, extreme_down_columns<T, Greatest>,
         {blocks_of(divide_up(row_words, kStripWords), down), kThreads,
          8 * kStripWords * (rows + 2 * job.radius)},
         WindowJob{between, job.out, job.border, job.radius}, rows);
}

}  // namespace

bool is_wide_window(const WindowJob& job) {
  // Where the two take the same time.
  const int least_radius = job.in.channels <= 2        ? 72
                           : job.in.dtype == DType::u8 ? 42
                           : job.in.channels == 3      ? 60
                                                       : 49;
  constexpr int kMostRadius = 440;  // Its margins leave an eighth of a strip.
  return is_integer(job.in.dtype) && job.radius >= least_radius && job.radius <= kMostRadius &&
         job.in.stride <= INT32_MAX / 2;
}

void launch_wide_extreme(Queue& queue, const WindowJob& job, bool is_greatest) {
  using Byte = std::uint8_t;
  using Half = std::uint16_t;
  (job.in.dtype == DType::u8
       ? (is_greatest ? launch_both<Byte, true> : launch_both<Byte, false>)
       : (is_greatest ? launch_both<Half, true> : launch_both<Half, false>))(queue, job);
}

}  // namespace warplight::ops
