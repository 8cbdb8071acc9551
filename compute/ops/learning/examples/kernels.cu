#include "compute/cuda/dispatch/kernels.cuh"
#include "compute/ops/common/primitives/kernels.hpp"
#include "compute/ops/learning/examples/kernels.hpp"

using namespace warplight::ops;
WARPLIGHT_EACH(HoldOut);
WARPLIGHT_EACH(MarkUnknown);
WARPLIGHT_EACH(MarkClass);
WARPLIGHT_FOLD(SumErrors);
WARPLIGHT_CELLS(AppendColumns);
WARPLIGHT_EACH(ReadLabel);
WARPLIGHT_EACH(Flag<HasRole>);
