#pragma once

#include "compute/cuda/launch.cuh"
#include "render/data/cellwise.hpp"

namespace warplight::render {

template <class Job>
__global__ void visit_cells(int width, int height, const __grid_constant__ Job job) {
  const int x = cuda::thread_x();
  const int y = cuda::thread_y();
  if (x < width && y < height) job(x, y);
}

template <class Job>
void launch_cellwise(cuda::Queue& queue, int width, int height, const Job& job) {
  const cuda::Grid grid =
      height == 1 ? cuda::grid_over(width, 1, 128, 1) : cuda::grid_over(width, height);
  cuda::launch(queue, {"display"}, visit_cells<Job>, grid, width, height, job);
}

}  // namespace warplight::render
