#include "compute/ops/generator/samples/kernels.hpp"
#include "compute/ops/portable/jobs.cuh"

namespace warplight::ops {

WARPLIGHT_CELLS(DrawBlobs);
WARPLIGHT_EACH(DrawEdge);

}  // namespace warplight::ops
