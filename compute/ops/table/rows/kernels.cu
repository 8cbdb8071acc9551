#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/common/primitives/kernels.hpp"
#include "compute/ops/table/rows/kernels.hpp"

using namespace warplight::ops;
WARPLIGHT_CELLS(PickCells);
WARPLIGHT_EACH(PutColumn);
WARPLIGHT_EACH(Flag<MeetsConditions>);
