#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/solver/system/kernels.hpp"

WARPLIGHT_EACH(warplight::ops::solver::SpreadRow);
WARPLIGHT_CELLS(warplight::ops::solver::JoinParts);
