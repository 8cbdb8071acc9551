#include "compute/cuda/kernel/warp_sum.cuh"
#include "compute/ops/simulation/montecarlo/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

// Each thread counts many points, and each warp adds to the total once.
template <class T>
__global__ void count_hits(Darts darts, unsigned* total) {
  unsigned hits = 0;
  for (std::int64_t i = thread_index(); i < darts.points.height; i += gridDim.x * blockDim.x)
    hits += darts.hits<T>(i) ? 1 : 0;
  hits = sum_over_lanes(hits);
  if (lane_in_warp() == 0) atomicAdd(total, hits);
}

__global__ void paint_board(Darts darts) {
  if (thread_x() < darts.picture.width && thread_y() < darts.picture.height)
    darts.paint(thread_x(), thread_y(), false);
}

__global__ void draw_points(Darts darts, int count) {
  if (thread_x() < count) darts.draw(thread_x());
}

}  // namespace

std::int64_t throw_darts(Queue& queue, const Darts& darts) {
  auto* total = queue.scratch<unsigned>(1);
  queue.zero(total, sizeof *total);
  launch(queue, {"count_hits", {darts.points.bytes(), 3.0 * darts.points.height, DType::f64}},
         darts.points.dtype == DType::f32 ? count_hits<float> : count_hits<double>,
         {dim3(8 * queue.multiprocessors()), 256}, darts, total);
  queue.timed({"draw", {.bytes = darts.picture.bytes()}}, [&] {
    launch(queue, {"paint_board"}, paint_board,
           grid_over(darts.picture.width, darts.picture.height), darts);
    launch(queue, {"draw_points"}, draw_points, grid_along(darts.drawn()), darts, darts.drawn());
  });
  return queue.read(total);
}

}  // namespace warplight::ops
