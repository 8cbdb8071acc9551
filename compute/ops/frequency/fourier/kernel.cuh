#pragma once

#include "compute/cuda/launch.cuh"
#include "compute/ops/frequency/fourier/cells.hpp"

namespace warplight::ops::frequency {

// A block that made only one cell for each thread would end about as fast as the next can start.
inline constexpr int kCellsPerThread = 4;

template <class Cell>
__global__ void compute_cells(Cell cell) {
  const int x = cuda::thread_x();
  const int top = cuda::thread_y() * kCellsPerThread;
  if (x >= cell.to.width) return;
#pragma unroll 1
  for (int y = top; y < lesser(top + kCellsPerThread, cell.to.height); ++y) cell(x, y);
}

template <class Cell>
void launch_cells(cuda::Queue& queue, const Cell& cell, double bytes) {
  cuda::launch(queue, {Cell::kName, {.bytes = bytes}}, compute_cells<Cell>,
               cuda::grid_over(cell.to.width, divide_up(cell.to.height, kCellsPerThread), 128, 2),
               cell);
}

}  // namespace warplight::ops::frequency
