// Rounds the factors for the tensor cores. The same pass transposes B and pads the rows, so that
// an awkward size costs nothing more. One launch does all of it, so memory never stands idle
// between the jobs, and a block knows its job by its number.

#include <cfloat>

#include "compute/cuda/kernel/launch.cuh"
#include "compute/ops/matrix/matmul/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

/// Rounds to nearest, ties to even, leaving 13 zeros at the end of the mantissa.
__device__ unsigned tf32_bits(float value) {
  constexpr int kDropped = 13;
  const unsigned bits = __float_as_uint(value);
  const unsigned rounded = bits + (1U << (kDropped - 1)) - 1 + (bits >> kDropped & 1);
  return (isnan(value) ? 0x7FFFFFFFU : rounded) >> kDropped << kDropped;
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
#endif
    return bits;
  } else if constexpr (Format == Precision::fp8) {
    unsigned short bits = 0;
#if __CUDA_ARCH__ >= 890
    asm("cvt.rn.satfinite.e4m3x2.f32 %0, 0f00000000, %1;" : "=h"(bits) : "f"(value));
#endif
    return bits;
  } else if constexpr (Format == Precision::int8) {
    return __float2int_rn(value) & 0xFF;
  } else {
    return tf32_bits(value);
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

/// B goes in strips of columns. Some blocks find the sizes in one strip, and those after them round
/// the strip before it, which is then still in the L2 cache.
struct Strips {
  static constexpr int kTilesAcross = kRoundingThreads / kRoundedSide;

  int count;
  int tiles_down;
  unsigned* largest;  ///< In each column. Null if the format has no scales.
  unsigned* sized;    ///< How many of each strip's blocks have added to that.

  WARPLIGHT_PORTABLE int sizing_blocks() const { return largest != nullptr ? tiles_down : 0; }
  WARPLIGHT_PORTABLE int blocks_each() const { return sizing_blocks() + kTilesAcross * tiles_down; }
  WARPLIGHT_PORTABLE int blocks() const { return count * blocks_each(); }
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
        if (column_of(first, i) < factor.width) packs[i] = load_pack<4>(from + column_of(first, i));
      }
      return;
    }
#pragma unroll
    for (int i = 0; i < 4 * kPacksEach; ++i) {
      const int column = column_of(first, i / 4) + i % 4;
      packs[i / 4][i % 4] = column < factor.width ? from[column] : 0;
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

__device__ __forceinline__ void find_column_sizes(const ConstView& factor, const Strips& strips,
                                                  int strip, int top) {
  const int column = strip * kRoundingThreads + static_cast<int>(threadIdx.x);
  if (column < factor.width) {
    unsigned own = 0;
#pragma unroll 32
    for (int row = top; row < top + kRoundedSide; ++row)
      own = max(own, size_bits(factor.row<float>(lesser(row, factor.height - 1))[column]));
    atomicMax(strips.largest + column, own);
  }
  __syncthreads();
  if (threadIdx.x > 0) return;
  __threadfence();
  atomicAdd(strips.sized + strip, 1);
}

/// Blocks start in order, so those that this one waits for are running, or have ended.
__device__ __forceinline__ unsigned awaited_size(const Strips& strips, int column) {
  if (threadIdx.x == 0) {
    const volatile unsigned& sized = strips.sized[column / kRoundingThreads];
    while (sized < static_cast<unsigned>(strips.tiles_down)) {
    }
    __threadfence();
  }
  __syncthreads();
  return static_cast<const volatile unsigned*>(strips.largest)[column];
}

template <Precision Format>
__device__ __forceinline__ void round_columns(const RoundingJob& job, const Strips& strips,
                                              int first_row, int first_term) {
  constexpr int kPerWord = 4 / bytes_of(Format);
  constexpr int kRowWords = kRoundedSide / kPerWord;
  constexpr int kRowsAtOnce = kRoundingThreads / kRoundedSide;
  __shared__ float tile[kRoundedSide][kRoundedSide + 1];

  const ConstView& factor = job.factor;
  if (first_row >= factor.width) return;
  const int x = threadIdx.x % kRoundedSide;
  const int y = threadIdx.x / kRoundedSide;
  const int column = first_row + x;
  const int top = first_term + y;

  float values[kRoundedSide / kRowsAtOnce];
#pragma unroll
  for (int i = 0; i < kRoundedSide; i += kRowsAtOnce) {
    const bool exists = column < factor.width && top + i < factor.height;
    values[i / kRowsAtOnce] = exists ? factor.row<float>(top + i)[column] : 0;
  }
  if constexpr (is_scaled(Format)) {
    const float scale = scale_for<Format>(awaited_size(strips, lesser(column, factor.width - 1)));
    if (top == 0 && column < factor.width) job.scales[column] = scale;
    const float inverse = 1 / scale;
#pragma unroll
    for (float& value : values) value *= inverse;
  }
#pragma unroll
  for (int i = 0; i < kRoundedSide; i += kRowsAtOnce) tile[x][y + i] = values[i / kRowsAtOnce];
  __syncthreads();

  const int word = threadIdx.x % kRowWords;
#pragma unroll
  for (int i = 0; i < kRoundedSide; i += kRoundingThreads / kRowWords) {
    const int row = threadIdx.x / kRowWords + i;
    unsigned bits = 0;
#pragma unroll
    for (int j = 0; j < kPerWord; ++j)
      bits |= bits_in<Format>(tile[row][word * kPerWord + j]) << j * 32 / kPerWord;
    if (first_row + row < job.out.height) {
      job.out.row<unsigned>(first_row + row)[first_term / kPerWord + word] = bits;
    }
  }
}

template <Precision Format>
__global__ void __launch_bounds__(kRoundingThreads)
    round_factors(const __grid_constant__ RoundingJob a, const __grid_constant__ RoundingJob b,
                  Strips strips) {
  if (block_column() >= strips.blocks())
    return round_row<Format>(a, block_column() - strips.blocks());
  // The first strip's sizing comes before all else, and the last strip has none after it.
  const int sizing = strips.sizing_blocks();
  const int block = block_column() - sizing;
  const int strip = block < 0 ? -1 : block / strips.blocks_each();
  const int place = block < 0 ? block_column() : block % strips.blocks_each();
  const int tile = place - (strip + 1 < strips.count ? sizing : 0);
  if (tile < 0) return find_column_sizes(b.factor, strips, strip + 1, place * kRoundedSide);
  round_columns<Format>(b, strips,
                        (strip * Strips::kTilesAcross + tile % Strips::kTilesAcross) * kRoundedSide,
                        tile / Strips::kTilesAcross * kRoundedSide);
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
  Strips strips{divide_up(product.columns(), kRoundingThreads), depth / kRoundedSide, nullptr,
                nullptr};
  const std::size_t counters = product.columns() + strips.count;
  if (is_scaled(precision)) {
    strips.largest = queue.scratch<unsigned>(counters);
    strips.sized = strips.largest + product.columns();
  }
  const auto kernel =
      with_format(precision, [](auto format) { return round_factors<decltype(format)::value>; });
  const Label label{"round A, and round and transpose B",
                    Cost{a.factor.bytes() + a.out.bytes() + b.factor.bytes() + b.out.bytes()}};
  queue.load(reinterpret_cast<const void*>(kernel), 0);
  queue.timed(label, [&] {
    if (is_scaled(precision)) queue.zero(strips.largest, sizeof(unsigned) * counters);
    launch(queue, label, kernel, {dim3(strips.blocks() + product.rows()), kRoundingThreads}, a, b,
           strips);
  });
  return {{a.out, a.scales}, {b.out, b.scales}};
}

}  // namespace warplight::ops
