#include "compute/ops/graph/layout/kernels.hpp"
#include "compute/ops/portable/jobs.cuh"

namespace warplight::ops {

WARPLIGHT_EACH(ScatterNodes);
WARPLIGHT_EACH(LoadNode);
WARPLIGHT_CELLS(WeighSquare);
WARPLIGHT_EACH(MoveByForces);

}  // namespace warplight::ops
