#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/simulation/heat/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

constexpr int kRowsPerThread = 4;

// The edges are insulated: beyond one lies the cell itself. A thread first loads a short column,
// so that its loads overlap and serve three cells each. Left and right come from the cache.
__global__ void heat_step(ConstView from, View to) {
  const int x = thread_x();
  const int top = thread_y() * kRowsPerThread;
  if (x >= from.width || top >= from.height) return;

  float column[kRowsPerThread + 2];
#pragma unroll
  for (int i = 0; i < kRowsPerThread + 2; ++i)
    column[i] = from.row<float>(clamp_to(top + i - 1, 0, from.height - 1))[x];
#pragma unroll
  for (int i = 0; i < kRowsPerThread; ++i) {
    if (top + i >= from.height) return;
    const float* row = from.row<float>(top + i);
    to.row<float>(top + i)[x] =
        diffused(column[i + 1], __ldg(row + greater(x - 1, 0)),
                 __ldg(row + lesser(x + 1, from.width - 1)), column[i], column[i + 2]);
  }
}

}  // namespace

void launch_heat_step(Queue& queue, const ConstView& from, const View& to) {
  launch(queue, {"heat_step"}, heat_step,
         grid_over(from.width, divide_up(from.height, kRowsPerThread), 128, 2), from, to);
}

}  // namespace warplight::ops

WARPLIGHT_GRID(warplight::ops::PaintPlate);
