#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/learning/examples/kernels.hpp"

using namespace warplight::ops;
WARPLIGHT_EACH(HoldOut);
WARPLIGHT_EACH(MarkUnknown);
WARPLIGHT_EACH(MarkClass);
WARPLIGHT_FOLD(SumErrors);
WARPLIGHT_CELLS(AppendColumns);
