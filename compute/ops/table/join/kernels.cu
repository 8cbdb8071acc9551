#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/table/join/kernels.hpp"

using namespace warplight::ops;
WARPLIGHT_EACH(WidenLeaders);
WARPLIGHT_EACH(NumberRuns);
WARPLIGHT_EACH(Probe);
WARPLIGHT_EACH(Flag<IsUnmatched>);
WARPLIGHT_EACH(PairRows);
WARPLIGHT_CELLS(JoinCells);
