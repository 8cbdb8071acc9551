#include "compute/ops/portable/jobs.cuh"
#include "compute/ops/portable/primitives/kernels.hpp"
#include "compute/ops/table/rows/kernels.hpp"

namespace warplight::ops {

WARPLIGHT_CELLS(PickCells);
WARPLIGHT_EACH(PutColumn);
WARPLIGHT_EACH(Flag<MeetsConditions>);

}  // namespace warplight::ops
