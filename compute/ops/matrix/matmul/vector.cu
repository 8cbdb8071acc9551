// Products with a vector use each element of the matrix once, so only reading it well matters.
// Where there are too few sums to occupy the GPU, each is cut into slices.

#include "compute/core/value/complex.hpp"
#include "compute/cuda/kernel/warp_sum.cuh"
#include "compute/ops/matrix/matmul/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

// `lanes` threads share each slice of a row, reading neighbours.
template <class T>
__global__ void matrix_times_column(Product product, int lanes, int slice_depth, T* sums) {
  const std::int64_t row = thread_index() / lanes;
  const int lane = lane_in_warp() % lanes;
  const int start = block_row() * slice_depth;
  const int end = row < product.rows() ? lesser(start + slice_depth, product.depth()) : 0;
  const T* a = product.a.row<T>(static_cast<int>(row));
  const T* x = product.b.row<T>(0);
  T sum{};
#pragma unroll 8
  for (int k = start + lane; k < end; k += lanes) sum += a[k] * x[k];
  sum = sum_over_lanes(sum, lanes);
  if (lane == 0 && row < product.rows()) sums[row * gridDim.y + block_row()] = sum;
}

// A thread walks down a slice of one column, beside its neighbours.
template <class T>
__global__ void row_times_matrix(Product product, int slice_depth, T* sums) {
  const std::int64_t column = thread_index();
  if (column >= product.columns()) return;
  const int start = block_row() * slice_depth;
  const int end = lesser(start + slice_depth, product.depth());
  const T* x = product.a.row<T>(0);
  T sum{};
#pragma unroll 8
  for (int k = start; k < end; ++k) sum += x[k] * product.b.row<T>(k)[column];
  sums[column * gridDim.y + block_row()] = sum;
}

template <class T>
__global__ void add_vector_slices(const T* sums, int slices, int length, T* result) {
  const std::int64_t element = warp_in_grid();
  if (element >= length) return;
  T sum{};
  for (int i = lane_in_warp(); i < slices; i += kWarpSize) sum += sums[element * slices + i];
  sum = sum_over_lanes(sum);
  if (lane_in_warp() == 0) result[element] = sum;
}

template <class T>
void multiply_vector(Queue& queue, const Product& product) {
  constexpr int kFewestTermsPerThread = 32;
  constexpr int kThreadsPerMultiprocessor = 2048;
  const bool by_column = product.columns() == 1;
  const int length = by_column ? product.rows() : product.columns();
  int lanes = 1;
  while (by_column && lanes < kWarpSize && lanes * 4 < product.depth()) lanes *= 2;

  const std::int64_t threads = std::int64_t{length} * lanes;
  const auto wanted =
      static_cast<int>(queue.multiprocessors() * kThreadsPerMultiprocessor / threads);
  const int slice_depth = round_up(
      greater(divide_up(product.depth(), clamp_to(wanted, 1, 8192)), lanes * kFewestTermsPerThread),
      lanes);
  const int slices = divide_up(product.depth(), slice_depth);

  T* result = product.c.row<T>(0);
  T* sums = slices > 1 ? queue.scratch<T>(std::size_t{1} * length * slices) : result;
  Grid grid = grid_along(threads, 128);
  grid.blocks.y = slices;
  if (by_column) {
    launch(queue, {"matrix_times_column", product.cost()}, matrix_times_column<T>, grid, product,
           lanes, slice_depth, sums);
  } else {
    launch(queue, {"row_times_matrix", product.cost()}, row_times_matrix<T>, grid, product,
           slice_depth, sums);
  }
  if (slices == 1) return;
  launch(queue, {"add_vector_slices", Cost{product.c.bytes() * (slices + 1)}}, add_vector_slices<T>,
         grid_of_warps(length), sums, slices, length, result);
}

}  // namespace

void launch_matmul_vector(Queue& queue, const Product& product) {
  with_number_type(product.c.dtype, [&]<class T>(T) { multiply_vector<T>(queue, product); });
}

}  // namespace warplight::ops
