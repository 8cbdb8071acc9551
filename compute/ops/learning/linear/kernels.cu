#include "compute/ops/learning/linear/kernels.hpp"
#include "compute/ops/portable/jobs.cuh"

namespace warplight::ops {

WARPLIGHT_EACH(PredictRow);
WARPLIGHT_CELLS(ProjectRow);
WARPLIGHT_FOLD(FindViolations);

}  // namespace warplight::ops
