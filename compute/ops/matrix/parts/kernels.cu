#include "compute/ops/matrix/parts/kernels.hpp"
#include "compute/ops/sparse/assembly/assemble.cuh"

namespace warplight::ops {
namespace {

using namespace cuda;

__global__ void take_parts(ConstView in, View out, NumberPart part) {
  if (thread_index() < in.samples()) take_part(in, out, thread_index(), part);
}

}  // namespace

void launch_take_parts(Queue& queue, const ConstView& in, const View& out, NumberPart part) {
  launch(queue, {"take_parts"}, take_parts, grid_along(in.samples()), in, out, part);
}

WARPLIGHT_ASSEMBLY(EntryParts);

}  // namespace warplight::ops
