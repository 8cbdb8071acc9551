#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/graph/layout/kernels.hpp"

using namespace warplight::ops;
WARPLIGHT_EACH(ScatterNodes);
WARPLIGHT_EACH(LoadNode);
WARPLIGHT_CELLS(WeighSquare);
WARPLIGHT_EACH(MoveByForces);
