#include "compute/ops/learning/examples/kernels.hpp"
#include "compute/ops/portable/jobs.cuh"

namespace warplight::ops {

WARPLIGHT_EACH(HoldOut);
WARPLIGHT_EACH(MarkUnknown);
WARPLIGHT_EACH(MarkClass);
WARPLIGHT_FOLD(SumErrors);
WARPLIGHT_CELLS(AppendColumns);

}  // namespace warplight::ops
