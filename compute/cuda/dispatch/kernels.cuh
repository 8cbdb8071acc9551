#pragma once

#include "compute/cuda/dispatch/body.hpp"
#include "compute/cuda/kernel/launch.cuh"

namespace warplight {

template <class Body>
__global__ void for_each_item(int count, const __grid_constant__ Body body) {
  const std::int64_t index = cuda::thread_index();
  if (index < count) body(static_cast<int>(index));
}

template <class Body>
constexpr GridThreads kThreadsOf = [] {
  if constexpr (requires { Body::kThreads; })
    return Body::kThreads;
  else
    return GridThreads{};
}();

// A warp lies along a row, so its accesses are neighbours in memory.
template <int RowsEach, class Body>
__global__ void for_each_pixel(int width, int height, const __grid_constant__ Body body) {
  const int x = cuda::thread_x();
  const int top = cuda::thread_y() * RowsEach;
  if (x >= width || top >= height) return;
  if constexpr (RowsEach == 1) {
    body(x, top);
  } else {
#pragma unroll 1
    for (int y = top; y < lesser(top + RowsEach, height); ++y) body(x, y);
  }
}

// Neighbouring threads take neighbouring cells of a row, so their accesses merge.
template <class Body>
__global__ void for_each_cell(int rows, int columns, const __grid_constant__ Body body) {
  const std::int64_t index = cuda::thread_index();
  if (index >= std::int64_t{rows} * columns) return;
  const auto row = static_cast<int>(index / columns);
  body(Cell{row, static_cast<int>(index - std::int64_t{row} * columns), cuda::block_column()});
}

// A block is as wide as the columns that it folds, up to a warp. Each thread goes down its column
// in strides, and then the block halves its totals in shared memory until one row is left.
template <class Body, class Total = typename Body::Total>
__global__ void fold_columns(int rows, int columns, const __grid_constant__ Body body,
                             Total* totals) {
  const int column = cuda::block_row() * blockDim.x + threadIdx.x;
  const int part = cuda::block_column();
  Total total;
  for (std::int64_t row = part * blockDim.y + threadIdx.y; row < rows && column < columns;
       row += gridDim.x * blockDim.y) {
    body(total, Cell{static_cast<int>(row), column, part});
  }
  Total* mine = cuda::dynamic_shared<Total>() + threadIdx.y * blockDim.x + threadIdx.x;
  *mine = total;
  for (unsigned half = blockDim.y / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.y < half) mine->merge(mine[half * blockDim.x]);
  }
  if (threadIdx.y == 0 && column < columns) totals[std::int64_t{part} * columns + column] = *mine;
}

template <class Body>
void launch_each(cuda::Queue& queue, const cuda::Label& label, int count, const Body& body) {
  cuda::launch(queue, label, for_each_item<Body>, cuda::grid_along(count), count, body);
}

template <class Body>
void launch_grid(cuda::Queue& queue, const cuda::Label& label, int width, int height,
                 const Body& body) {
  constexpr GridThreads kLayout = kThreadsOf<Body>;
  const cuda::Grid grid = height == 1 ? cuda::grid_over(width, 1, 128, 1)
                                      : cuda::grid_over(width, divide_up(height, kLayout.rows_each),
                                                        kLayout.across, kLayout.down);
  cuda::launch(queue, label, for_each_pixel<kLayout.rows_each, Body>, grid, width, height, body);
}

template <class Body>
void launch_cells(cuda::Queue& queue, const cuda::Label& label, int rows, int columns,
                  const Body& body) {
  cuda::launch(queue, label, for_each_cell<Body>, cuda::grid_along(std::int64_t{rows} * columns),
               rows, columns, body);
}

template <class Body>
void launch_fold(cuda::Queue& queue, const cuda::Label& label, int rows, int columns, int parts,
                 const Body& body, typename Body::Total* totals) {
  constexpr int kThreads = 256;
  const int width = std::bit_ceil<unsigned>(lesser(columns, cuda::kWarpSize));
  cuda::launch(queue, label, fold_columns<Body>,
               {cuda::blocks_of(parts, divide_up(columns, width)), dim3(width, kThreads / width),
                kThreads * static_cast<int>(sizeof(*totals))},
               rows, columns, body, totals);
}

}  // namespace warplight

// Each makes the kernel that a body needs for the Dispatcher's function of that name. They go
// outside any namespace.
#define WARPLIGHT_KERNEL_FOR(launcher, ...)                                                 \
  template void warplight::launcher(warplight::cuda::Queue&, const warplight::cuda::Label&, \
                                    __VA_ARGS__)
#define WARPLIGHT_EACH(...) WARPLIGHT_KERNEL_FOR(launch_each, int, const __VA_ARGS__&)
#define WARPLIGHT_GRID(...) WARPLIGHT_KERNEL_FOR(launch_grid, int, int, const __VA_ARGS__&)
#define WARPLIGHT_CELLS(...) WARPLIGHT_KERNEL_FOR(launch_cells, int, int, const __VA_ARGS__&)
#define WARPLIGHT_FOLD(...) \
  WARPLIGHT_KERNEL_FOR(launch_fold, int, int, int, const __VA_ARGS__&, __VA_ARGS__::Total*)
