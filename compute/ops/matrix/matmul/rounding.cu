// Rounds the factors for the tensor cores. The same pass transposes B and pads the rows, so that
// an awkward size costs nothing more.

#include <cfloat>

#include "compute/cuda/kernel/launch.cuh"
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
  } else if constexpr (Format == Precision::fp8) {
    unsigned short bits = 0;
#if __CUDA_ARCH__ >= 890
    asm("cvt.rn.satfinite.e4m3x2.f32 %0, 0f00000000, %1;" : "=h"(bits) : "f"(value));
#endif
    return bits;
  } else if constexpr (Format == Precision::int8) {
    return __float2int_rn(value) & 0xFF;
  } else {
    return Format == Precision::tf32 ? rounded_bits<13>(value) : rounded_bits<16>(value) >> 16;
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

/// Zeros lie past the row's end.
__device__ __forceinline__ Pack<float, 4> four_from(const ConstView& factor, int row, int column) {
  const float* from = factor.row<float>(row) + column;
  if (column + 4 <= factor.width && reinterpret_cast<std::uintptr_t>(from) % 16 == 0)
    return load_pack<4>(from);
  Pack<float, 4> four;
#pragma unroll
  for (int i = 0; i < 4; ++i) four[i] = column + i < factor.width ? from[i] : 0;
  return four;
}

// A block has one row. To scale it, it reads it twice, and the second time it comes from the cache.
template <Precision Format>
__global__ void __launch_bounds__(kRoundingThreads)
    round_rows(ConstView factor, View out, float* scales) {
  constexpr int kPerWord = 4 / bytes_of(Format);
  const int row = block_column();
  float inverse = 1;
  if constexpr (is_scaled(Format)) {
    __shared__ unsigned largest;
    if (threadIdx.x == 0) largest = 0;
    __syncthreads();
    unsigned own = 0;
#pragma unroll 8
    for (int i = 4 * threadIdx.x; i < factor.width; i += 4 * kRoundingThreads) {
      const Pack<float, 4> four = four_from(factor, row, i);
      own = max(max(own, max(size_bits(four[0]), size_bits(four[1]))),
                max(size_bits(four[2]), size_bits(four[3])));
    }
    atomicMax(&largest, own);
    __syncthreads();
    if (threadIdx.x == 0) scales[row] = scale_for<Format>(largest);
    inverse = 1 / scale_for<Format>(largest);
  }
#pragma unroll 4
  for (int i = 4 * threadIdx.x; i < out.width; i += 4 * kRoundingThreads) {
    const Pack<float, 4> four = four_from(factor, row, i);
    Pack<unsigned, 4 / kPerWord> words{};
#pragma unroll
    for (int j = 0; j < 4; ++j) {
      const float value = is_scaled(Format) && i + j < factor.width ? four[j] * inverse : four[j];
      words[j / kPerWord] |= bits_in<Format>(value) << j % kPerWord * 32 / kPerWord;
    }
    store_pack(out.row<unsigned>(row) + i / kPerWord, words);
  }
}

// From the bottom up, so that the cache ends with the rows that are rounded first.
__global__ void find_column_sizes(ConstView factor, unsigned* largest) {
  const int column = thread_x();
  const int top = (divide_up(factor.height, kRoundedSide) - 1 - block_row()) * kRoundedSide;
  if (column >= factor.width || top < 0) return;
  unsigned own = 0;
#pragma unroll 16
  for (int row = top; row < lesser(top + kRoundedSide, factor.height); ++row)
    own = max(own, size_bits(factor.row<float>(row)[column]));
  atomicMax(largest + column, own);
}

template <Precision Format>
__global__ void __launch_bounds__(kRoundingThreads)
    round_columns(ConstView factor, View out, const unsigned* largest, float* scales) {
  constexpr int kPerWord = 4 / bytes_of(Format);
  constexpr int kRowWords = kRoundedSide / kPerWord;
  constexpr int kRowsAtOnce = kRoundingThreads / kRoundedSide;
  __shared__ float tile[kRoundedSide][kRoundedSide + 1];

  const int first_row = block_column() * kRoundedSide;
  const int first_term = block_row() * kRoundedSide;
  if (first_term >= out.width) return;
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
    const float scale = scale_for<Format>(largest[lesser(column, factor.width - 1)]);
    if (top == 0 && column < factor.width) scales[column] = scale;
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
    if (first_row + row < out.height) {
      out.row<unsigned>(first_row + row)[first_term / kPerWord + word] = bits;
    }
  }
}

}  // namespace

RoundedFactor launch_round_factor(Queue& queue, const ConstView& factor, Factor which,
                                  Precision precision) {
  const bool transposes = which == Factor::b;
  const int depth = round_up(transposes ? factor.height : factor.width, kRoundedSide);
  const DType dtype = precision == Precision::tf32 ? DType::f32
                      : is_scaled(precision)       ? DType::u8
                                                   : DType::u16;
  const View out = queue.scratch_image(dtype, depth, transposes ? factor.width : factor.height, 1);
  const Label label{transposes ? "round and transpose B" : "round A",
                    {.bytes = factor.bytes() + out.bytes()}};
  float* scales = is_scaled(precision) ? queue.scratch<float>(out.height) : nullptr;
  with_format(precision, [&]<Precision Format>(std::integral_constant<Precision, Format>) {
    if (!transposes)
      return launch(queue, label, round_rows<Format>, {dim3(out.height), kRoundingThreads}, factor,
                    out, scales);
    unsigned* largest = nullptr;
    if constexpr (is_scaled(Format)) {
      largest = queue.scratch<unsigned>(out.height);
      const Label sizing{"find the scales of B", {.bytes = factor.bytes()}};
      queue.timed(sizing, [&] {
        queue.zero(largest, sizeof(unsigned) * out.height);
        launch(queue, sizing, find_column_sizes,
               grid_over(factor.width, depth / kRoundedSide, kRoundingThreads, 1), factor, largest);
      });
    }
    launch(queue, label, round_columns<Format>,
           {blocks_of(divide_up(out.height, kRoundedSide), depth / kRoundedSide), kRoundingThreads},
           factor, out, largest, scales);
  });
  return {out, scales};
}

}  // namespace warplight::ops
