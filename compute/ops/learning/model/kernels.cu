#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/learning/model/kernels.hpp"

using namespace warplight::ops;
WARPLIGHT_EACH(WalkTrees);
WARPLIGHT_CELLS(WeighTerms);
WARPLIGHT_CELLS(WidenOutputs);
WARPLIGHT_EACH(GiveAnswer);
