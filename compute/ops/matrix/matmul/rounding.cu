// Rounds the factors for the tensor cores. The same pass transposes B and pads the rows, so that
// an awkward size costs nothing more.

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
__device__ unsigned bits_in(float value) {
  if constexpr (Format == Precision::f16) {
    unsigned short bits = 0;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
    return bits;
  } else {
    return Format == Precision::tf32 ? rounded_bits<13>(value) : rounded_bits<16>(value) >> 16;
  }
}

constexpr int kRoundedSide = 64;
constexpr int kRoundingThreads = 256;

template <Precision Format>
__global__ void __launch_bounds__(kRoundingThreads)
    round_factor(ConstView factor, bool transposes, View out) {
  constexpr int kPerWord = Format == Precision::tf32 ? 1 : 2;
  constexpr int kRowWords = kRoundedSide / kPerWord;
  constexpr int kRowsAtOnce = kRoundingThreads / kRoundedSide;
  __shared__ float tile[kRoundedSide][kRoundedSide + 1];

  const int first_term = block_column() * kRoundedSide;
  const int first_row = block_row() * kRoundedSide;
  const int x = threadIdx.x % kRoundedSide;
  const int y = threadIdx.x / kRoundedSide;
  const int column = (transposes ? first_row : first_term) + x;
  const int top = (transposes ? first_term : first_row) + y;

  float values[kRoundedSide / kRowsAtOnce];
#pragma unroll
  for (int i = 0; i < kRoundedSide; i += kRowsAtOnce) {
    const bool exists = column < factor.width && top + i < factor.height;
    values[i / kRowsAtOnce] = exists ? factor.row<float>(top + i)[column] : 0;
  }
#pragma unroll
  for (int i = 0; i < kRoundedSide; i += kRowsAtOnce) {
    (transposes ? tile[x][y + i] : tile[y + i][x]) = values[i / kRowsAtOnce];
  }
  __syncthreads();

  const int word = threadIdx.x % kRowWords;
#pragma unroll
  for (int i = 0; i < kRoundedSide; i += kRoundingThreads / kRowWords) {
    const int row = threadIdx.x / kRowWords + i;
    unsigned bits = bits_in<Format>(tile[row][word * kPerWord]);
    if constexpr (kPerWord == 2) bits |= bits_in<Format>(tile[row][word * 2 + 1]) << 16;
    if (first_row + row < out.height) {
      out.row<unsigned>(first_row + row)[first_term / kPerWord + word] = bits;
    }
  }
}

}  // namespace

ConstView launch_round_factor(Queue& queue, const ConstView& factor, Factor which,
                              Precision precision) {
  const bool transposes = which == Factor::b;
  const int depth = round_up(transposes ? factor.height : factor.width, kRoundedSide);
  const View out = queue.scratch_image(precision == Precision::tf32 ? DType::f32 : DType::u16,
                                       depth, transposes ? factor.width : factor.height, 1);
  const auto kernel = precision == Precision::tf32  ? round_factor<Precision::tf32>
                      : precision == Precision::f16 ? round_factor<Precision::f16>
                                                    : round_factor<Precision::bf16>;
  launch(
      queue,
      {transposes ? "round and transpose B" : "round A", {.bytes = factor.bytes() + out.bytes()}},
      kernel,
      {blocks_of(depth / kRoundedSide, divide_up(out.height, kRoundedSide)), kRoundingThreads},
      factor, transposes, out);
  return out;
}

}  // namespace warplight::ops
