// Rounds the factors for the tensor cores. The same pass transposes B and pads the rows, so that
// an awkward size costs nothing more. One launch does all of it, so memory never stands idle
// between the jobs, and a block knows its job by its number.

#include <bit>
#include <cfloat>

#include "compute/cuda/kernel/cache.cuh"
#include "compute/cuda/kernel/early_launch.cuh"
#include "compute/cuda/kernel/launch.cuh"
#include "compute/cuda/kernel/occupancy.cuh"
#include "compute/cuda/kernel/tensor_cores.cuh"
#include "compute/ops/matrix/matmul/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

/// Rounds to nearest, ties to even, leaving `Dropped` zeros at the end of the mantissa.
template <int Dropped>
__device__ unsigned rounded_bits(float value) {
  const unsigned bits = __float_as_uint(value);
  const unsigned rounded = bits + (1U << (Dropped - 1)) - 1 + (bits >> Dropped & 1);
  return (isnan(value) ? 0x7FFFFFFFU : rounded) >> Dropped << Dropped;
}

template <Precision Format>
__device__ unsigned bits_in([[maybe_unused]] float value) {
  if constexpr (Format == Precision::f16) {
    unsigned short bits = 0;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
    return bits;
  } else if constexpr (Format == Precision::bf16) {
    unsigned short bits = 0;
#if __CUDA_ARCH__ >= 800
    asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(bits) : "f"(value));
#else
    bits = rounded_bits<16>(value) >> 16;  // A later card may run this build.
#endif
    return bits;
  } else if constexpr (Format == Precision::fp8) {
    unsigned short bits = 0;
#if __CUDA_ARCH__ >= 890 && WARPLIGHT_KNOWS_FP8
    asm("cvt.rn.satfinite.e4m3x2.f32 %0, 0f00000000, %1;" : "=h"(bits) : "f"(value));
#endif
    return bits;
  } else if constexpr (Format == Precision::int8) {
    return __float2int_rn(value) & 0xFF;
  } else {
    return rounded_bits<13>(value);
  }
}

constexpr int kRoundedSide = 64;
constexpr int kRoundingThreads = 256;

/// The bits of a magnitude are in its order, with NaN on top.
__device__ unsigned size_bits(float value) { return __float_as_uint(value) & 0x7FFFFFFFU; }

/// The largest number becomes 127 in int8. In fp8 it comes to lie from 128 to 256, by a power of
/// two, which rounds nothing. A row that is not finite gives NaN.
template <Precision Format>
__device__ float scale_for(unsigned largest_bits) {
  if (largest_bits >= 0x7F800000U) return NAN;
  return greater(Format == Precision::fp8 ? __uint_as_float(largest_bits & 0x7F800000U) / 128
                                          : __uint_as_float(largest_bits) / 127,
                 FLT_MIN);
}

struct RoundingJob {
  ConstView factor;
  View out;
  float* scales;
};

/// B goes in square tiles, in strips that are one tile wide. To scale a column, all of it must have
/// been seen. So a block first finds the sizes in one tile, and then rounds an earlier one, which
/// is still in the L2 cache.
struct Strips {
  int count;
  int tiles_each;
  int lag;            ///< In tiles, and at least a strip's. Zero if the format has no scales.
  unsigned* largest;  ///< In each column.
  unsigned* sized;    ///< How many of each strip's tiles have added to that.

  WARPLIGHT_PORTABLE int tiles() const { return count * tiles_each; }
  WARPLIGHT_PORTABLE int blocks() const { return tiles() + lag; }
  __device__ int left_of(int tile) const { return tile / tiles_each * kRoundedSide; }
  __device__ int top_of(int tile) const { return tile % tiles_each * kRoundedSide; }
};

constexpr int kPacksEach = 8;
constexpr int kStretch = 4 * kPacksEach * kRoundingThreads;

/// A thread's part of a stretch of a row. Zeros lie past the row's end.
struct Stretch {
  Pack<float, 4> packs[kPacksEach];

  static __device__ int column_of(int first, int pack) {
    return first + 4 * (pack * kRoundingThreads + static_cast<int>(threadIdx.x));
  }

  __device__ __forceinline__ void load(const ConstView& factor, int row, int first) {
    const float* from = factor.row<float>(row);
    if (factor.width % 4 == 0 && reinterpret_cast<std::uintptr_t>(from) % 16 == 0) {
#pragma unroll
      for (int i = 0; i < kPacksEach; ++i) {
        packs[i] = {};
        if (column_of(first, i) < factor.width)
          packs[i] = std::bit_cast<Pack<float, 4>>(
              read_once(reinterpret_cast<const float4*>(from + column_of(first, i))));
      }
      return;
    }
#pragma unroll
    for (int i = 0; i < 4 * kPacksEach; ++i) {
      const int column = column_of(first, i / 4) + i % 4;
      packs[i / 4][i % 4] = column < factor.width ? read_once(from + column) : 0;
    }
  }
};

// A block has one row. To scale it, it goes through it backwards first, and so ends with the first
// stretch in its registers.
template <Precision Format>
__device__ __forceinline__ void round_row(const RoundingJob& job, int row) {
  constexpr int kPerWord = 4 / bytes_of(Format);
  Stretch stretch{};
  float inverse = 1;
  if constexpr (is_scaled(Format)) {
    __shared__ unsigned largest;
    if (threadIdx.x == 0) largest = 0;
    __syncthreads();
    unsigned own = 0;
#pragma unroll 1
    for (int first = (job.out.width - 1) / kStretch * kStretch; first >= 0; first -= kStretch) {
      stretch.load(job.factor, row, first);
#pragma unroll
      for (int i = 0; i < 4 * kPacksEach; ++i)
        own = max(own, size_bits(stretch.packs[i / 4][i % 4]));
    }
    atomicMax(&largest, own);
    __syncthreads();
    if (threadIdx.x == 0) job.scales[row] = scale_for<Format>(largest);
    inverse = 1 / scale_for<Format>(largest);
  }
#pragma unroll 1
  for (int first = 0; first < job.out.width; first += kStretch) {
    if (!is_scaled(Format) || first > 0) stretch.load(job.factor, row, first);
#pragma unroll
    for (int i = 0; i < kPacksEach; ++i) {
      const int column = Stretch::column_of(first, i);
      if (column >= job.out.width) return;
      Pack<unsigned, 4 / kPerWord> words{};
#pragma unroll
      for (int j = 0; j < 4; ++j)
        words[j / kPerWord] |= bits_in<Format>(stretch.packs[i][j] * inverse)
                               << j % kPerWord * 32 / kPerWord;
      store_pack(job.out.row<unsigned>(row) + column / kPerWord, words);
    }
  }
}

constexpr int kRowsAtOnce = kRoundingThreads / kRoundedSide;

/// A thread's part of one column of a tile.
struct ColumnPart {
  int column;
  float values[kRoundedSide / kRowsAtOnce];

  template <class Read>
  __device__ __forceinline__ ColumnPart(const ConstView& factor, const Strips& strips, int tile,
                                        const Read& read)
      : column(strips.left_of(tile) + static_cast<int>(threadIdx.x) % kRoundedSide) {
    const int top = strips.top_of(tile) + static_cast<int>(threadIdx.x) / kRoundedSide;
    const int rows = column < factor.width && tile >= 0 ? factor.height - top : 0;
    const std::byte* from = factor.row(top) + column * sizeof(float);
#pragma unroll
    for (int i = 0; i < kRoundedSide; i += kRowsAtOnce, from += kRowsAtOnce * factor.stride)
      values[i / kRowsAtOnce] = i < rows ? read(reinterpret_cast<const float*>(from)) : 0;
  }
};

__device__ __forceinline__ void add_sizes(const ColumnPart& part, const Strips& strips, int tile) {
  __shared__ unsigned sizes[kRowsAtOnce][kRoundedSide];
  unsigned own = 0;
#pragma unroll
  for (const float value : part.values) own = max(own, size_bits(value));
  sizes[threadIdx.x / kRoundedSide][threadIdx.x % kRoundedSide] = own;
  __syncthreads();
  if (threadIdx.x >= kWarpSize) return;
#pragma unroll
  for (int x = 0; x < kRoundedSide; x += kWarpSize) {
    unsigned largest = 0;
#pragma unroll
    for (const auto& row : sizes) largest = max(largest, row[threadIdx.x + x]);
    if (largest > 0) atomicMax(strips.largest + part.column + x, largest);
  }
  __threadfence();
  __syncwarp();
  if (threadIdx.x == 0) atomicAdd(strips.sized + tile / strips.tiles_each, 1);
}

/// Blocks start in order, so those that this one waits for are running, or have ended.
__device__ __forceinline__ unsigned awaited_size(const Strips& strips, int tile, int column) {
  for (unsigned sized = 0; sized < static_cast<unsigned>(strips.tiles_each);) {
    asm volatile("ld.acquire.gpu.u32 %0, [%1];"
                 : "=r"(sized)
                 : "l"(strips.sized + tile / strips.tiles_each)
                 : "memory");
  }
  return static_cast<const volatile unsigned*>(strips.largest)[column];
}

template <Precision Format>
__device__ __forceinline__ void round_columns(const RoundingJob& job, const Strips& strips,
                                              int block) {
  constexpr int kPerWord = 4 / bytes_of(Format);
  constexpr int kRowWords = kRoundedSide / kPerWord;
  __shared__ float turned[kRoundedSide][kRoundedSide + 1];
  __shared__ float inverses[kRoundedSide];

  const int tile = block - strips.lag;
  const int left = strips.left_of(tile);
  const ColumnPart own(job.factor, strips, tile, [](const float* from) { return read_once(from); });
  if (is_scaled(Format) && block < strips.tiles())
    add_sizes(ColumnPart(job.factor, strips, block, [](const float* from) { return *from; }),
              strips, block);
  if (tile < 0) return;
  const int x = threadIdx.x % kRoundedSide;
  const int y = threadIdx.x / kRoundedSide;
  if (is_scaled(Format) && y == kRowsAtOnce - 1 && own.column < job.factor.width) {
    const float scale = scale_for<Format>(awaited_size(strips, tile, own.column));
    if (strips.top_of(tile) == 0) job.scales[own.column] = scale;
    inverses[x] = 1 / scale;
  }
#pragma unroll
  for (int i = 0; i < kRoundedSide; i += kRowsAtOnce)
    turned[x][y + i] = own.values[i / kRowsAtOnce];
  __syncthreads();

  const int word = threadIdx.x % kRowWords;
#pragma unroll
  for (int i = 0; i < kRoundedSide; i += kRoundingThreads / kRowWords) {
    const int row = threadIdx.x / kRowWords + i;
    const float inverse = is_scaled(Format) ? inverses[row] : 1;
    unsigned bits = 0;
#pragma unroll
    for (int j = 0; j < kPerWord; ++j)
      bits |= bits_in<Format>(turned[row][word * kPerWord + j] * inverse) << j * 32 / kPerWord;
    if (left + row < job.out.height)
      job.out.row<unsigned>(left + row)[strips.top_of(tile) / kPerWord + word] = bits;
  }
}

template <Precision Format>
__global__ void __launch_bounds__(kRoundingThreads, blocks_at_once(5, kRoundingThreads))
    round_factors(const __grid_constant__ RoundingJob a, const __grid_constant__ RoundingJob b,
                  Strips strips) {
  let_next_kernel_start();
  if (block_column() < strips.blocks()) return round_columns<Format>(b, strips, block_column());
  round_row<Format>(a, block_column() - strips.blocks());
}

}  // namespace

RoundedFactors launch_round_factors(Queue& queue, const Product& product, Precision precision) {
  const int depth = round_up(product.depth(), kRoundedSide);
  const DType dtype = precision == Precision::tf32 ? DType::f32
                      : is_scaled(precision)       ? DType::u8
                                                   : DType::u16;
  const auto job_for = [&](const ConstView& factor, int lines) {
    return RoundingJob{factor, queue.scratch_image(dtype, depth, lines, 1),
                       is_scaled(precision) ? queue.scratch<float>(lines) : nullptr};
  };
  const RoundingJob a = job_for(product.a, product.rows());
  const RoundingJob b = job_for(product.b, product.columns());
  const auto kernel =
      with_format(precision, [](auto format) { return round_factors<decltype(format)::value>; });
  Strips strips{divide_up(product.columns(), kRoundedSide), depth / kRoundedSide, 0, nullptr,
                nullptr};
  const std::size_t counters = product.columns() + strips.count;
  if (is_scaled(precision)) {
    strips.lag = lesser(strips.tiles_each + resident_blocks(queue, kernel, kRoundingThreads),
                        strips.tiles());
    strips.largest = queue.scratch<unsigned>(counters);
    strips.sized = strips.largest + product.columns();
  }
  const Label label{"round A, and round and transpose B",
                    Cost{a.factor.bytes() + a.out.bytes() + b.factor.bytes() + b.out.bytes()}};
  queue.timed(label, [&] {
    if (is_scaled(precision)) queue.zero(strips.largest, sizeof(unsigned) * counters);
    launch(queue, label, kernel, {dim3(strips.blocks() + product.rows()), kRoundingThreads}, a, b,
           strips);
  });
  return {{a.out, a.scales}, {b.out, b.scales}};
}

}  // namespace warplight::ops
