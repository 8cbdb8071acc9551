#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/common/primitives/kernels.hpp"
#include "compute/ops/table/groupby/kernels.hpp"

using namespace warplight::ops;
WARPLIGHT_EACH(Flag<IsLeader>);
WARPLIGHT_EACH(NumberGroups);
WARPLIGHT_EACH(FindFirstRow);
WARPLIGHT_CELLS(AggregateRow);
WARPLIGHT_CELLS(FinishGroup);
