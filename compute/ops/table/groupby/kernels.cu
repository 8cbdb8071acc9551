#include "compute/ops/portable/jobs.cuh"
#include "compute/ops/portable/primitives/kernels.hpp"
#include "compute/ops/table/groupby/kernels.hpp"

namespace warplight::ops {

WARPLIGHT_EACH(Flag<IsLeader>);
WARPLIGHT_EACH(NumberGroups);
WARPLIGHT_EACH(FindFirstRow);
WARPLIGHT_CELLS(TallyRow);
WARPLIGHT_CELLS(FinishGroup);

}  // namespace warplight::ops
