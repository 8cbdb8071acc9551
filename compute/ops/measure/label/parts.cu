#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/measure/label/parts.hpp"

using namespace warplight::ops;
WARPLIGHT_GRID(DescribeParts);
WARPLIGHT_GRID(FindExtents);
WARPLIGHT_GRID(RenumberObjects);
