#pragma once

#include "compute/cuda/launch.cuh"
#include "compute/ops/portable/jobs.hpp"

namespace warplight::ops {

template <class Job>
__global__ void for_each_item(int count, const __grid_constant__ Job job) {
  const std::int64_t index = cuda::thread_index();
  if (index < count) job(static_cast<int>(index));
}

// Neighbouring threads take neighbouring cells of a row, so their accesses merge.
template <class Job>
__global__ void for_each_cell(int rows, int columns, const __grid_constant__ Job job) {
  const std::int64_t index = cuda::thread_index();
  if (index >= std::int64_t{rows} * columns) return;
  const auto row = static_cast<int>(index / columns);
  job(Cell{row, static_cast<int>(index - std::int64_t{row} * columns), cuda::block_column()});
}

// A block is as wide as the columns that it folds, up to a warp. Each thread goes down its column
// in strides, and then the block halves its totals in shared memory until one row is left.
template <class Job, class Total = typename Job::Total>
__global__ void fold_columns(int rows, int columns, const __grid_constant__ Job job,
                             Total* totals) {
  const int column = cuda::block_row() * blockDim.x + threadIdx.x;
  const int part = cuda::block_column();
  Total total;
  for (std::int64_t row = part * blockDim.y + threadIdx.y; row < rows && column < columns;
       row += gridDim.x * blockDim.y) {
    job(total, Cell{static_cast<int>(row), column, part});
  }
  Total* mine = cuda::dynamic_shared<Total>() + threadIdx.y * blockDim.x + threadIdx.x;
  *mine = total;
  for (unsigned half = blockDim.y / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.y < half) mine->merge(mine[half * blockDim.x]);
  }
  if (threadIdx.y == 0 && column < columns) totals[std::int64_t{part} * columns + column] = *mine;
}

template <class Job>
void launch_each(cuda::Queue& queue, const cuda::Label& label, int count, const Job& job) {
  cuda::launch(queue, label, for_each_item<Job>, cuda::grid_along(count), count, job);
}

template <class Job>
void launch_cells(cuda::Queue& queue, const cuda::Label& label, int rows, int columns,
                  const Job& job) {
  cuda::launch(queue, label, for_each_cell<Job>, cuda::grid_along(std::int64_t{rows} * columns),
               rows, columns, job);
}

template <class Job>
void launch_fold(cuda::Queue& queue, const cuda::Label& label, int rows, int columns, int parts,
                 const Job& job, typename Job::Total* totals) {
  constexpr int kThreads = 256;
  const int width = std::bit_ceil<unsigned>(lesser(columns, cuda::kWarpSize));
  cuda::launch(queue, label, fold_columns<Job>,
               {cuda::blocks_of(parts, divide_up(columns, width)), dim3(width, kThreads / width),
                kThreads * static_cast<int>(sizeof(*totals))},
               rows, columns, job, totals);
}

}  // namespace warplight::ops

// Each makes the kernel that a job needs for Place::each, Place::cells or Place::fold.
#define WARPLIGHT_EACH(Job) \
  template void launch_each(cuda::Queue&, const cuda::Label&, int, const Job&)
#define WARPLIGHT_CELLS(Job) \
  template void launch_cells(cuda::Queue&, const cuda::Label&, int, int, const Job&)
#define WARPLIGHT_FOLD(Job)                                                              \
  template void launch_fold(cuda::Queue&, const cuda::Label&, int, int, int, const Job&, \
                            Job::Total*)
