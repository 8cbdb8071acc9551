#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/morphology/fill_holes/kernels.hpp"

namespace warplight::ops {
namespace {

using namespace cuda;

__global__ void paint_holes(Mask mask, const int* holes, View out) {
  const int x = thread_x();
  const int y = thread_y();
  if (x >= out.width || y >= out.height) return;
  out.row<std::uint8_t>(y)[x] = mask.key_at(x, y) != 0 || holes[y * out.width + x] != 0 ? 255 : 0;
}

}  // namespace

void launch_fill_holes(Queue& queue, const ConstView& mask, const View& out) {
  int* holes = queue.scratch<int>(mask.samples());
  launch_label(queue, holes_of(mask, holes));
  launch(queue, {"paint_holes", {.bytes = mask.bytes() + 5 * out.bytes()}}, paint_holes,
         grid_over(out.width, out.height), Mask{mask}, holes, out);
}

}  // namespace warplight::ops

using namespace warplight::ops;
WARPLIGHT_CELLS(FindOwners);
WARPLIGHT_CELLS(PaintOwners);
