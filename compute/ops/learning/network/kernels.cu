#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/learning/network/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

constexpr int kTile = 16;
constexpr int kDepth = 64;

// Copies `kTile` rows and `kDepth` columns of a matrix to shared memory. Neighbouring threads
// follow whichever direction is contiguous, so a transposed operand costs no more than a plain one.
__device__ void load_tile(const Strided& from, int top, int rows, int left, int columns,
                          float (&tile)[kTile][kDepth + 1]) {
  const bool is_along_rows = from.across == 1;
  const auto fast = static_cast<int>(threadIdx.x);
  const auto slow = static_cast<int>(threadIdx.y);
#pragma unroll
  for (int part = 0; part < kDepth; part += kTile) {
    const int y = is_along_rows ? slow : fast;
    const int x = part + (is_along_rows ? fast : slow);
    tile[y][x] = top + y < rows && left + x < columns ? from.at(top + y, left + x) : 0;
  }
}

// A layer's matrices are small, so small tiles make enough blocks to go round. Deep ones keep the
// waits for memory few. One extra column shifts each row to another bank.
__global__ void multiply_layer(LayerProduct product) {
  __shared__ float of_a[kTile][kDepth + 1];
  __shared__ float of_b[kTile][kDepth + 1];
  const int top = block_row() * kTile;
  const int left = block_column() * kTile;
  const Strided b_turned{product.b.data, product.b.across, product.b.down};
  float sum = 0;
  for (int done = 0; done < product.inner; done += kDepth) {
    load_tile(product.a, top, product.rows, done, product.inner, of_a);
    load_tile(b_turned, left, product.columns, done, product.inner, of_b);
    __syncthreads();
#pragma unroll
    for (int k = 0; k < kDepth; ++k) sum += of_a[threadIdx.y][k] * of_b[threadIdx.x][k];
    __syncthreads();
  }
  if (thread_y() < product.rows && thread_x() < product.columns)
    product.store(thread_y(), thread_x(), sum);
}

constexpr int kUnitsEach = 16;

// For a batch of millions. A thread keeps sixteen units of one row in registers, so each number
// that it loads serves sixteen sums, and all threads read the same weights: four to a broadcast.
__global__ void multiply_wide_layer(LayerProduct product) {
  __shared__ __align__(16) float weights[kDepth][kUnitsEach];
  const int top = block_row() * kUnitsEach;
  const int column = lesser(thread_x(), product.columns - 1);
  float sums[kUnitsEach] = {};
  for (int done = 0; done < product.inner; done += kDepth) {
    const int depth = lesser(kDepth, product.inner - done);
    for (auto i = static_cast<int>(threadIdx.x); i < kDepth * kUnitsEach; i += blockDim.x) {
      const int k = i / kUnitsEach;
      const int unit = top + i % kUnitsEach;
      weights[k][i % kUnitsEach] =
          k < depth && unit < product.rows ? product.a.at(unit, done + k) : 0;
    }
    __syncthreads();
#pragma unroll 4
    for (int k = 0; k < depth; ++k) {
      const float input = product.b.at(done + k, column);
#pragma unroll
      for (int unit = 0; unit < kUnitsEach; ++unit) sums[unit] += weights[k][unit] * input;
    }
    __syncthreads();
  }
#pragma unroll
  for (int unit = 0; unit < kUnitsEach; ++unit) {
    if (top + unit < product.rows && column == thread_x())
      product.store(top + unit, column, sums[unit]);
  }
}

}  // namespace

void launch_layer_product(Queue& queue, const Label& label, const LayerProduct& product) {
  constexpr int kWide = 16'384;
  if (product.columns >= kWide && product.b.across == 1) {
    return launch(queue, label, multiply_wide_layer,
                  grid_over(product.columns, divide_up(product.rows, kUnitsEach), 256, 1), product);
  }
  launch(queue, label, multiply_layer, grid_over(product.columns, product.rows, kTile, kTile),
         product);
}

}  // namespace warplight::ops

using namespace warplight::ops;
WARPLIGHT_CELLS(ReadBatch);
WARPLIGHT_EACH(SetOnes);
WARPLIGHT_EACH(FindErrors);
WARPLIGHT_EACH(TakeStep);
