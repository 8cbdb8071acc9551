// Convolution with any kernel. A block keeps a tile of the image in shared memory, and each thread
// makes 16 results down one column, so that a sample in a register serves several weights. A large
// kernel is taken in pieces of 16 × 16, with a new tile for each.

#include "compute/cuda/kernel/launch.cuh"
#include "compute/ops/filter/convolve/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

constexpr int kPiece = 16;
constexpr int kResults = 16;
constexpr int kWeightsAtOnce = 4;
constexpr int kBlockSamples = 192;
constexpr int kPitch = 256;  // Room for the margins of a piece with four channels.

using Tile = float[kResults + kPiece - 1][kPitch];

// Thread `threadIdx.x` loads one column of the tile, whose corner is at pixel `x` of row `y`.
template <class T>
__device__ __forceinline__ void load_column(const Stencil& stencil, int x, int y, int rows,
                                            Tile& tile) {
  const ConstView& in = stencil.in;
  const int own = threadIdx.x;
  const int source_x = inside(x + own / in.channels, in.width, stencil.border);
  const int source = source_x * in.channels + own % in.channels;
  if (source_x >= 0 && y >= 0 && y + rows <= in.height) {
#pragma unroll 9
    for (int i = 0; i < rows; ++i) tile[i][own] = __ldg(in.row<T>(y + i) + source);
    return;
  }
  for (int i = 0; i < rows; ++i) {
    const int source_y = inside(y + i, in.height, stencil.border);
    tile[i][own] = source_x < 0 || source_y < 0 ? 0 : in.row<T>(source_y)[source];
  }
}

// Adds the products of `rows` weights of one column, which lie `pitch` apart.
__device__ __forceinline__ void add_column(const float* weights, int pitch, int rows,
                                           const float* samples, float (&sums)[kResults]) {
  for (int first = 0; first < rows; first += kWeightsAtOnce) {
    float window[kResults + kWeightsAtOnce - 1];
#pragma unroll
    for (int i = 0; i < kResults - 1; ++i) window[i] = samples[(first + i) * kPitch];
#pragma unroll
    for (int tap = 0; tap < kWeightsAtOnce; ++tap) {
      if (first + tap >= rows) return;
      window[tap + kResults - 1] = samples[(first + tap + kResults - 1) * kPitch];
      // Skipping a zero also keeps a NaN under it out of the sum.
      const float weight = weights[(first + tap) * pitch];
      if (weight == 0) continue;
#pragma unroll
      for (int i = 0; i < kResults; ++i) sums[i] += weight * window[tap + i];
    }
  }
}

template <class T, class Out>
__global__ void __launch_bounds__(kPitch)
    convolve_tuned(Stencil stencil, const float* weights, int first_row, int end_row) {
  __shared__ Tile tile;
  const int own = threadIdx.x;
  const int channels = stencil.in.channels;
  const int x = block_column() * (kBlockSamples / channels);
  const int y = first_row + block_row() * kResults;
  float sums[kResults] = {};
  for (int top = 0; top < stencil.rows; top += kPiece) {
    for (int left = 0; left < stencil.cols; left += kPiece) {
      const int rows = lesser(kPiece, stencil.rows - top);
      const int cols = lesser(kPiece, stencil.cols - left);
      if (top + left > 0) __syncthreads();
      if (own < kBlockSamples + (cols - 1) * channels) {
        load_column<T>(stencil, x + left - stencil.left(), y + top - stencil.above(),
                       kResults + rows - 1, tile);
      }
      __syncthreads();
      // Each piece is summed apart, which keeps the rounding of a large kernel small.
      float part[kResults] = {};
      for (int j = 0; own < kBlockSamples && j < cols; ++j) {
        add_column(weights + top * stencil.cols + left + j, stencil.cols, rows,
                   &tile[0][own + j * channels], part);
      }
#pragma unroll
      for (int i = 0; i < kResults; ++i) sums[i] += part[i];
    }
  }

  const int sample = x * channels + own;
  if (own >= kBlockSamples || sample >= stencil.in.row_samples()) return;
  if (own % channels == stencil.colours) {
    constexpr float kDivisor = full_scale(kDTypeOf<T>) / full_scale(kDTypeOf<Out>);
#pragma unroll
    for (int i = 0; i < kResults; ++i) {
      sums[i] = stencil.in.row<T>(lesser(y + i, end_row - 1))[sample] / kDivisor;
    }
  }
#pragma unroll
  for (int i = 0; i < kResults; ++i) {
    if (y + i < end_row) stencil.out.row<Out>(y + i)[sample] = to_pixel<Out>(sums[i]);
  }
}

}  // namespace

void launch_stencil(Queue& queue, const Stencil& stencil, const float* weights) {
  const int taps = stencil.rows * stencil.cols;
  const float* table = queue.table(weights, taps);
  const int samples = stencil.in.row_samples();
  const Label label{
      "convolve_tuned",
      {stencil.in.bytes() + stencil.out.bytes(), 2.0 * taps * samples * stencil.in.height}};
  with_pixel_type(stencil.in.dtype, [&]<class T>(T) {
    const auto kernel =
        stencil.out.dtype == DType::f32 ? convolve_tuned<T, float> : convolve_tuned<T, T>;
    in_bands(queue, label, stencil.in.height, 1.0 * taps * samples, [&](int first, int count) {
      const dim3 blocks = blocks_of(divide_up(samples, kBlockSamples), divide_up(count, kResults));
      launch(queue, label, kernel, {blocks, kPitch}, stencil, table, first, first + count);
    });
  });
}

}  // namespace warplight::ops
