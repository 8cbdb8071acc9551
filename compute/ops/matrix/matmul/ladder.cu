// The first rungs, in which each thread makes one element of the product.

#include "compute/core/value/complex.hpp"
#include "compute/cuda/kernel/launch.cuh"
#include "compute/ops/matrix/matmul/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

template <class T>
__device__ void make_element(const Product& product, int row, int column) {
  if (row >= product.rows() || column >= product.columns()) return;
  T sum{};
  for (int k = 0; k < product.depth(); ++k) {
    sum += product.a.row<T>(row)[k] * product.b.row<T>(k)[column];
  }
  product.c.row<T>(row)[column] = sum;
}

// The threads of a warp lie down a column, so each of their reads of A goes to 32 different rows.
template <class T>
__global__ void matmul_naive(Product product) {
  make_element<T>(product, thread_x(), thread_y());
}

// Along a row, they all read one element of A, and 32 neighbours of B in a single transaction.
template <class T>
__global__ void matmul_coalesced(Product product) {
  make_element<T>(product, thread_y(), thread_x());
}

constexpr int kSharedSide = 16;

// Each thread fetches one element of each tile, and then uses 16 of each. What holds it back is
// that every multiplication still takes two reads of shared memory.
template <class T>
__global__ void matmul_shared(Product product) {
  __shared__ T a_tile[kSharedSide][kSharedSide];
  __shared__ T b_tile[kSharedSide][kSharedSide];
  const int x = static_cast<int>(threadIdx.x);
  const int y = static_cast<int>(threadIdx.y);
  const int row = thread_y();
  const int column = thread_x();
  const bool has_row = row < product.rows();
  const bool has_column = column < product.columns();

  T sum{};
  for (int start = 0; start < product.depth(); start += kSharedSide) {
    const int left = product.depth() - start;
    a_tile[y][x] = has_row && x < left ? product.a.row<T>(row)[start + x] : T{};
    b_tile[y][x] = has_column && y < left ? product.b.row<T>(start + y)[column] : T{};
    __syncthreads();
#pragma unroll
    for (int k = 0; k < kSharedSide; ++k) sum += a_tile[y][k] * b_tile[k][x];
    __syncthreads();
  }
  if (has_row && has_column) product.c.row<T>(row)[column] = sum;
}

void launch_rung(Queue& queue, const char* name, void (*kernel)(Product), const Product& product,
                 Grid (*grid_for)(int rows, int columns)) {
  const Label label{name, product.cost()};
  in_bands(queue, label, product.rows(), product.terms_per_row(), [&](int first, int count) {
    launch(queue, label, kernel, grid_for(count, product.columns()), product.band(first, count));
  });
}

}  // namespace

void launch_matmul_naive(Queue& queue, const Product& product) {
  with_number_type(product.c.dtype, [&]<class T>(T) {
    launch_rung(queue, "matmul_naive", matmul_naive<T>, product,
                [](int rows, int columns) { return grid_over(rows, columns); });
  });
}

void launch_matmul_coalesced(Queue& queue, const Product& product) {
  with_number_type(product.c.dtype, [&]<class T>(T) {
    launch_rung(queue, "matmul_coalesced", matmul_coalesced<T>, product,
                [](int rows, int columns) { return grid_over(columns, rows); });
  });
}

void launch_matmul_shared(Queue& queue, const Product& product) {
  with_number_type(product.c.dtype, [&]<class T>(T) {
    launch_rung(queue, "matmul_shared", matmul_shared<T>, product, [](int rows, int columns) {
      return grid_over(columns, rows, kSharedSide, kSharedSide);
    });
  });
}

}  // namespace warplight::ops
