#include "compute/ops/portable/jobs.cuh"
#include "compute/ops/table/join/kernels.hpp"

namespace warplight::ops {

WARPLIGHT_EACH(WidenLeaders);
WARPLIGHT_EACH(NumberRuns);
WARPLIGHT_EACH(Probe);
WARPLIGHT_EACH(Flag<IsUnmatched>);
WARPLIGHT_EACH(PairRows);
WARPLIGHT_CELLS(JoinCells);

}  // namespace warplight::ops
